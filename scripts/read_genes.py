from pathlib import Path

from snplearn.biology.genes import read_genes, read_known_genes
from snplearn.workflow.step import start_step

start_step(snakemake)
genes = read_genes(Path(snakemake.input.gtf), snakemake.params.build)
known = read_known_genes(genes, snakemake.input.get("known_loci"))
genes.to_parquet(snakemake.output.genes)
known.to_parquet(snakemake.output.known)
