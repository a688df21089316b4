from pathlib import Path

import pandas as pd

from snplearn.workflow.step import start_step
from snplearn.core.tables import read_table, write_table
from snplearn.discovery.follow_up import replicate
from snplearn.genotypes.lifting import read_chains

inputs = start_step(snakemake)
params, output = snakemake.params, snakemake.output
write_table(
    replicate(
        read_table(inputs.hits),
        pd.read_parquet(inputs.variants),
        Path(inputs.statistics),
        params.build,
        read_chains(inputs.chains, params.build),
    ),
    output.table,
)
