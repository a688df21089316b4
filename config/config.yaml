# A snplearn study. Relative paths start at the folder of this file.
# `snplearn run check` finds mistakes, and `snplearn run` does the study.
# docs/config.md lists every setting.
genotypes: data/chr*.vcf.gz # a path, glob or list: .vcf, .vcf.gz, .bcf, .bgen, .bed or .pgen
build: GRCh38 # GRCh37, GRCh38 or other
phenotypes:
  file: data/people.tsv # text or .xlsx, with a row per person or visit
  id: IID
  # visit: {order: exam_date, take: last} # for a table with a row per visit
  status: diagnosis
  case: AD
  control: CN
  # cohort: site # sites or batches to adjust for; a list crosses columns
  # covariates: [sex] # not age, if controls were chosen for being old
  # missing: [-1, -4] # codes for unknown
  # onset_age: onset
  # pathology: braak
  # apoe: apoe_typed # lab-typed genotypes, such as e3/e4, or the count of e4

# For other kinds of trait, or several: remove status, case and control above, and list them here.
# traits:
#   ad: {status: diagnosis, case: AD, control: CN}
#   tau: {value: csf_tau, covariates: [assay]}
#   onset: {time: age, event: diagnosis, case: AD, control: CN}

# preset: netsnp # every analysis of one paper: netsnp, swat or eadb. Settings here win.

# splits:
#   count: 4
#   by: cohort # test on whole sites
# snp_sets:
#   all: {}
#   no_apoe: {exclude: [apoe]}
# models: [mlp, logistic, stepwise, xgboost, prs, ensemble]
# outside:
#   summary_statistics: data/gwas.tsv.gz # a large GWAS, for every model to start from
#   scores: {published: data/PGS002280.txt.gz}
# annotation:
#   genes: data/genes.gtf.gz
#   consequences: data/vep.vcf.gz # for tests of rare variants by gene
# predict:
#   genotypes: data/new_people.vcf.gz
