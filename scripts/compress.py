from pathlib import Path

from snplearn.workflow.step import start_step
from snplearn.genotypes.compress import compress
from snplearn.genotypes.lifting import read_chains

inputs = start_step(snakemake)
params, output, threads = snakemake.params, snakemake.output, snakemake.threads
compress(
    Path(inputs.genotypes),
    Path(output.pgen),
    build=params.build,
    threads=threads,
    settings=params.masks,
    chains=read_chains(inputs.chains, params.build),
    is_one_of_several=params.is_one_of_several,
    shares=list(map(Path, inputs.shares)),
)
