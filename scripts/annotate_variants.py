import pandas as pd

from snplearn.biology.genes import annotate
from snplearn.workflow.step import start_step

start_step(snakemake)
tables = (pd.read_parquet(snakemake.input[name]) for name in ("variants", "genes", "known"))
annotate(*tables).to_parquet(snakemake.output.variant_genes)
