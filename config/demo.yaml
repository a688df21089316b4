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
  count: 2
snp_sets:
  all: {}
  no_apoe: {exclude: [apoe]}
