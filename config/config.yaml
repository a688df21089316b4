# A starting point for your own study. Copy it to a working folder as config.yaml.
# Relative paths start at that folder. docs/config.md lists every setting.

genotypes: data/chr*.vcf.gz # a path, glob or list: .vcf, .vcf.gz, .bcf, .bed or .pgen
build: GRCh38 # GRCh37, GRCh38 or other

phenotypes:
  file: data/people.tsv
  id: IID
  status: diagnosis
  case: AD
  control: CN
  # cohort: site          # training is balanced within it; a list crosses columns
  # covariates: [sex]     # not age, if controls were chosen for being old
  # onset_age: onset
  # pathology: braak

# preset: netsnp          # every analysis of one paper; your own settings win

splits:
  count: 4

snp_sets:
  all: {}
  no_apoe: {exclude: [apoe]}

# annotation:
#   genes: data/genes.gtf.gz
