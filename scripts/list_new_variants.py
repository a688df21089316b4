from pathlib import Path

from snplearn.scoring.new_cohort import open_cohort
from snplearn.workflow.step import start_step

start_step(snakemake)
paths, output = list(map(Path, snakemake.input.genotypes)), Path(snakemake.output.variants)
with open_cohort(
    paths, snakemake.params.build, output.parent, snakemake.threads, snakemake.params.masks
) as cohort:
    cohort.variants[["variant"]].to_parquet(output)
