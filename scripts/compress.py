from pathlib import Path

from snplearn.workflow.step import start_step
from snplearn.genotypes.compress import compress

inputs = start_step(snakemake)
params, output, threads = snakemake.params, snakemake.output, snakemake.threads
compress(
    Path(inputs.genotypes),
    Path(output.pgen),
    build=params.build,
    threads=threads,
    settings=params.masks,
)
