import pandas as pd

from snplearn.arrays import save_array
from snplearn.cohort.snp_sets import variant_pool
from snplearn.cohort.study import load_variants
from snplearn.scoring.alleles import match_alleles
from snplearn.workflow.step import start_step

start_step(snakemake)
variants = load_variants(dict(snakemake.input))
if path := snakemake.input.get("new_variants"):
    matches = match_alleles(variants["variant"], pd.read_parquet(path)["variant"])
    variants["in_new_samples"] = matches["matched"]
pool = variant_pool(
    variants, snakemake.wildcards.pool, snakemake.params.filters, snakemake.params.build
)
save_array(snakemake.output.pool, pool)
