import pandas as pd

from snplearn.workflow.step import start_step
from snplearn.core.tables import read_table, write_table
from snplearn.traits.participants import sample_table
from snplearn.traits.reading import read_trait_of
from snplearn.traits.settings import about_trait

inputs = start_step(snakemake)
params, output = snakemake.params, snakemake.output
samples = pd.read_parquet(inputs.samples)
with about_trait(params.trait):
    trait = read_trait_of(samples["sample"], params.trait).table
    samples = sample_table(samples, trait, read_table(inputs.relatives))
write_table(samples, output.table)
samples[samples["kept"]].reset_index(drop=True).to_parquet(output.participants)
