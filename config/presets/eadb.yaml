# The analyses of Bracher-Smith et al. 2025. Use it with `preset: eadb`; your own settings win.
# gennet needs annotation.genes, ontology and gene_terms, or `annotation: {download: true}`.
qc: {min_maf: 0.05}
clump: {enabled: true}
pcs: 20
splits: {count: 4, test_fraction: 0.3}
snp_sets:
  all: {}
  no_apoe: {exclude: [apoe]}
  no_imputed: {exclude: [imputed]}
models: [xgboost, gennet, mbmdr, prs, stepwise, ensemble]
scores: [interactions]
screen: {pair_budget: 30000000000}
xgboost: {top: 6000}
