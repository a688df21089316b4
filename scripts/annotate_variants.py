import pandas as pd

from snplearn.workflow.step import start_step
from snplearn.annotation.genes import annotate

inputs = start_step(snakemake)
output = snakemake.output
annotate(*map(pd.read_parquet, (inputs.variants, inputs.genes, inputs.known))).to_parquet(
    output.variant_genes
)
