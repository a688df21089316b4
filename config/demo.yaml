# What runs when there is no config. The simulate rule makes these files.
title: snplearn demo, on simulated people
genotypes: simulated/genotypes.vcf.gz
build: GRCh38
phenotypes:
  file: simulated/phenotypes.tsv
  id: IID
  status: diagnosis
  case: AD
  control: CN
  cohort: site
  covariates: [sex]
  onset_age: onset
  pathology: braak
splits:
  count: 3
snp_sets:
  all: {}
  no_apoe: {exclude: [apoe]}
annotation:
  genes: simulated/genes.gtf
  known_loci: simulated/known_loci.txt
  ontology: simulated/ontology.obo
  gene_terms: simulated/gene_terms.gaf
  gene_sets: simulated/gene_sets.gmt
scores: [netsnp, interactions]
studies: [qq, cohort_check, learning_curve, simulated_diseases]
learning_curve: {splits: 1}
simulated_diseases: {diseases: 6}
models: [mlp, logistic, stepwise, xgboost, forest, mbmdr, gennet, prs, ensemble]
xgboost: {draws: 4}
boruta: {rounds: 12}
