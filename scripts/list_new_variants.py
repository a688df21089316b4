from pathlib import Path

from snplearn.workflow.step import start_step
from snplearn.predict.new_cohort import open_cohort

inputs = start_step(snakemake)
params, output, threads = snakemake.params, snakemake.output, snakemake.threads
paths, listing = list(map(Path, inputs.genotypes)), Path(output.variants)
with open_cohort(paths, params.build, listing.parent, threads, params.masks) as cohort:
    cohort.variants[["variant"]].to_parquet(listing)
