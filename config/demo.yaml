# What runs when there is no config. The simulate rule makes these files.
title: snplearn demo, on simulated people
genotypes: simulated/genotypes.vcf.gz
build: GRCh38
phenotypes:
  file: simulated/phenotypes.tsv
  id: IID
  cohort: site
  covariates: [sex]
  onset_age: onset
  pathology: braak
traits:
  ad:
    {status: diagnosis, case: AD, control: CN, outside: {summary_statistics: simulated/outside_gwas.tsv.gz}}
  # These two run fewer methods, to keep the demo short.
  tau: {value: tau, models: [stepwise, prs], scores: [], studies: []}
  onset:
    {time: age, event: diagnosis, case: AD, control: CN, models: [stepwise, prs], scores: [], studies: []}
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
scores: [netsnp, swat, interactions]
studies: [qq, cohort_check, learning_curve, simulated_diseases, window_study, top_sweep]
learning_curve: {splits: 1}
simulated_diseases: {diseases: 6}
models: [mlp, logistic, stepwise, xgboost, forest, cnn, mbmdr, gennet, prs, ensemble]
xgboost: {draws: 4}
swat: {fewest_kept: 5}
cnn: {top: 200}
window_study: {widths: [10, 20, 30]}
top_sweep: {sizes: [50, 200, 1000], splits: 1}
boruta: {rounds: 12}
