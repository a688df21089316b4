import pandas as pd

from snplearn.workflow.step import start_step
from snplearn.core.tables import read_table, write_table
from snplearn.discovery.regions import regions
from snplearn.workflow.loading import load_study

inputs = start_step(snakemake)
params, output = snakemake.params, snakemake.output
table = regions(
    load_study(inputs, design=False, roles=False),
    read_table(inputs.hits),
    read_table(inputs.credible_sets),
    read_table(inputs.gwas, ["neg_log_10_p_value"]),
    dict(zip(params.tracks, map(read_table, inputs.tracks), strict=True)),
    pd.read_parquet(inputs.genes) if inputs.genes else None,
)
write_table(table, output.table)
