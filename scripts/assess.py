from pathlib import Path

from snplearn.cohort.study import Study
from snplearn.methods.running import prepared_views, run_score
from snplearn.workflow.step import start_step

start_step(snakemake.log[0])
files, params = dict(snakemake.input), snakemake.params
views = prepared_views(Study.load(files), snakemake.wildcards.score, files, params.plan)
run_score(views, params.settings, Path(snakemake.output.tables), snakemake.threads)
