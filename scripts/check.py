from pathlib import Path

from snplearn.cohort.check import check_inputs, check_outside_tables
from snplearn.workflow.step import log, start_step

start_step(snakemake)
check_outside_tables(dict(snakemake.input))
summary = check_inputs(list(map(Path, snakemake.input.genotypes)), snakemake.params.config)
summary += snakemake.params.forecast
log.info(summary)
Path(snakemake.output.summary).write_text(summary, encoding="utf-8")
