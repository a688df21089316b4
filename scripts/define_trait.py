import pandas as pd

from snplearn.workflow.step import start_step
from snplearn.core.tables import read_table, write_table
from snplearn.samples.sheet import SampleSheet
from snplearn.traits.status import read_status, sample_table

inputs = start_step(snakemake)
params, output = snakemake.params, snakemake.output
status = read_status(SampleSheet(params.trait), params.trait)
samples = sample_table(pd.read_parquet(inputs.samples), status, read_table(inputs.relatives))
write_table(samples, output.table)
samples[samples["kept"]].astype({"status": float}).reset_index(drop=True).to_parquet(
    output.participants
)
