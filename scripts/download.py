from pathlib import Path

from snplearn.annotation.download import download
from snplearn.workflow.step import start_step

start_step(snakemake)
params, output = snakemake.params, snakemake.output
download(params.url, Path(output.file))
