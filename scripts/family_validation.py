from pathlib import Path

from snplearn.family.run import write_validation
from snplearn.workflow.step import log, start_step

start_step(snakemake)
log.info(write_validation(snakemake.params.settings, Path(snakemake.output.figure).parent))
