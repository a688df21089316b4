# The dated releases that `annotation.download` fetches: GENCODE 40 and the Gene Ontology.
genes:
  GRCh37: https://ftp.ebi.ac.uk/pub/databases/gencode/Gencode_human/release_40/GRCh37_mapping/gencode.v40lift37.annotation.gtf.gz
  GRCh38: https://ftp.ebi.ac.uk/pub/databases/gencode/Gencode_human/release_40/gencode.v40.annotation.gtf.gz
ontology: https://release.geneontology.org/2022-07-01/ontology/go-basic.obo
gene_terms: https://release.geneontology.org/2022-07-01/annotations/goa_human.gaf.gz
# UCSC's chain files, by the build that they lift to.
chain:
  GRCh37: https://hgdownload.soe.ucsc.edu/goldenPath/hg38/liftOver/hg38ToHg19.over.chain.gz
  GRCh38: https://hgdownload.soe.ucsc.edu/goldenPath/hg19/liftOver/hg19ToHg38.over.chain.gz
