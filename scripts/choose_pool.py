import numpy as np
import pandas as pd

from snplearn.cohort.snp_sets import variant_pool
from snplearn.workflow.step import start_step

start_step(snakemake.log[0])
variants = pd.read_parquet(snakemake.input.variants)
pool = variant_pool(
    variants, snakemake.wildcards.pool, snakemake.params.filters, snakemake.params.build
)
np.save(snakemake.output.pool, pool)
