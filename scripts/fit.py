from pathlib import Path

from snplearn.cohort.study import Study
from snplearn.methods.running import prepared_views, run_model
from snplearn.workflow.step import start_step

start_step(snakemake.log[0])
files, params = dict(snakemake.input), snakemake.params
model, snp_set, study = snakemake.wildcards.model, snakemake.wildcards.snp_set, Study.load(files)
scores, importance = run_model(
    study,
    prepared_views(study, model, files, params.plan),
    params.settings,
    snp_set=snp_set,
    build=params.build,
    folder=Path(snakemake.output.models),
    threads=snakemake.threads,
)
scores.assign(model=model, snp_set=snp_set).to_parquet(snakemake.output.scores)
importance.to_parquet(snakemake.output.importance)
