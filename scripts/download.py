from pathlib import Path

from snplearn.biology.download import download
from snplearn.workflow.step import start_step

start_step(snakemake)
download(snakemake.params.url, Path(snakemake.output.file))
