from pathlib import Path

from snplearn.workflow.step import start_step
from snplearn.genotypes.sites import rs_numbers
from snplearn.genotypes.store import Store
from snplearn.predict.run import NewFiles

inputs = start_step(snakemake)
params, listing, own = (
    snakemake.params,
    Path(snakemake.output.variants),
    Store(inputs.store).variants,
)
files = NewFiles(
    list(map(Path, inputs.genotypes)), params.settings, params.masks, inputs.chains, params.study
)
sought = own["variant"], rs_numbers(own["id"])
with files.opened(params.build, *sought, {}, listing.parent, snakemake.threads) as (cohort, _):
    cohort.variants[["variant"]].to_parquet(listing)
