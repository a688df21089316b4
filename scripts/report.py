from pathlib import Path

from snplearn.report.build import build_report
from snplearn.report.results import Results
from snplearn.workflow.step import log, start_step

start_step(snakemake)
results = Results(dict(snakemake.input), snakemake.params.config)
report = Path(snakemake.output.report)
report.write_text(build_report(results, Path(snakemake.output.figures)), encoding="utf-8")
log.info(f"The report is {report.absolute()}")
