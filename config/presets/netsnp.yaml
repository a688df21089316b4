# The analyses of Monk et al. 2021. Use it with `preset: netsnp`; your own settings win.
# The paper also fixed train_size at 3200 and test_size at 1500.
splits:
  count: 100
  balance: true
discover:
  splits: 20
snp_sets:
  all: {}
  no_apoe: {exclude: [apoe]}
  no_known_loci: {exclude: [apoe, known_loci]}
  ranks_51_100: {ranks: [51, 100]}
  apoe_only: {include: [apoe_variants]}
models: [mlp, logistic]
mlp: {select: fisher, top: 50}
logistic: {select: fisher, top: 50}
scores: [netsnp]
netsnp: {select: fisher, top: 4000}
studies: [qq, cohort_check, learning_curve, simulated_diseases]
