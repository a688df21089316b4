from pathlib import Path

from snplearn.family.run import write_risk
from snplearn.workflow.step import log, start_step

start_step(snakemake)
log.info(write_risk(snakemake.params.settings, Path(snakemake.output.figure).parent))
