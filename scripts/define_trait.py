import pandas as pd

from snplearn.workflow.step import start_step
from snplearn.core.tables import read_table, write_table
from snplearn.samples.sheet import SampleSheet
from snplearn.traits.participants import sample_table
from snplearn.traits.reading import read_trait
from snplearn.traits.settings import about_trait

inputs = start_step(snakemake)
params, output = snakemake.params, snakemake.output
with about_trait(params.trait):
    trait = read_trait(SampleSheet(params.trait.sheet), params.trait).table
    samples = sample_table(pd.read_parquet(inputs.samples), trait, read_table(inputs.relatives))
write_table(samples, output.table)
samples[samples["kept"]].reset_index(drop=True).to_parquet(output.participants)
