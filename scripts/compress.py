from pathlib import Path

from snplearn.genotypes.compress import compress
from snplearn.workflow.step import start_step

start_step(snakemake)
compress(
    Path(snakemake.input.genotypes[0]),
    Path(snakemake.output.pgen),
    build=snakemake.params.build,
    threads=snakemake.threads,
    **snakemake.params.masks,
)
