from pathlib import Path

from snplearn.workflow.step import start_step
from snplearn.core.parallel import Shard
from snplearn.genotypes.compress import encode_share
from snplearn.genotypes.lifting import read_chains

inputs = start_step(snakemake)
params = snakemake.params
encode_share(
    Path(inputs.genotypes),
    Path(snakemake.output.folder),
    Shard.named(snakemake.wildcards.shard),
    build=params.build,
    threads=snakemake.threads,
    settings=params.masks,
    chains=read_chains(inputs.chains, params.build),
)
