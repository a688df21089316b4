from pathlib import Path

from snplearn.workflow.step import start_step
from snplearn.annotation.download import download

start_step(snakemake)
params, output = snakemake.params, snakemake.output
download(params.url, Path(output.file))
