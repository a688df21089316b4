from pathlib import Path

from snplearn.workflow.step import log, start_step
from snplearn.family.run import write_risk

inputs = start_step(snakemake)
params, output = snakemake.params, snakemake.output
log.info(write_risk(inputs.pedigree, params.settings, Path(output.figure).parent))
