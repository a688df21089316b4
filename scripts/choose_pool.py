import numpy as np

from snplearn.cohort.snp_sets import variant_pool
from snplearn.cohort.study import load_variants
from snplearn.workflow.step import start_step

start_step(snakemake.log[0])
variants = load_variants(dict(snakemake.input))
pool = variant_pool(
    variants, snakemake.wildcards.pool, snakemake.params.filters, snakemake.params.build
)
np.save(snakemake.output.pool, pool)
