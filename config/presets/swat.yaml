# The analyses of Jo et al. 2022. Use it with `preset: swat`; your own settings win.
# The paper adjusted its GWAS for age and sex: name those in phenotypes.covariates.
qc: {min_maf: 0.05, min_r2: 0.3, sex_check: true, drop_ancestry_outliers: true}
splits: {count: 10}
models: [cnn, xgboost, forest]
scores: [swat]
swat: {heterozygosity: false}
cnn: {select: swat, top: 4000, heterozygosity: false}
xgboost: {select: swat, top: 4000}
forest: {select: swat, top: 4000, trees: 10, depth: 3}
studies: [window_study, top_sweep]
