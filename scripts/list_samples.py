import pandas as pd

from snplearn.workflow.step import start_step
from snplearn.core.tables import write_table
from snplearn.traits.participants import listed_samples

inputs = start_step(snakemake)
write_table(listed_samples(pd.read_parquet(inputs.samples)), snakemake.output.table)
