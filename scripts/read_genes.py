from pathlib import Path

from snplearn.workflow.step import start_step
from snplearn.annotation.genes import read_genes, read_known_genes

inputs = start_step(snakemake)
params, output = snakemake.params, snakemake.output
genes = read_genes(Path(inputs.gtf), params.build)
known = read_known_genes(genes, inputs.known_loci or None)
genes.to_parquet(output.genes)
known.to_parquet(output.known)
