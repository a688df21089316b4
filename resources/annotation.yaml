# The dated releases that `annotation.download` fetches: GENCODE 40 and the Gene Ontology.
genes:
  GRCh37: https://ftp.ebi.ac.uk/pub/databases/gencode/Gencode_human/release_40/GRCh37_mapping/gencode.v40lift37.annotation.gtf.gz
  GRCh38: https://ftp.ebi.ac.uk/pub/databases/gencode/Gencode_human/release_40/gencode.v40.annotation.gtf.gz
ontology: https://release.geneontology.org/2022-07-01/ontology/go-basic.obo
gene_terms: https://release.geneontology.org/2022-07-01/annotations/goa_human.gaf.gz
