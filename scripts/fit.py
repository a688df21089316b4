from pathlib import Path

import numpy as np
import pandas as pd

from snplearn.cohort.study import Study
from snplearn.methods.running import narrowed, run_model, views_of
from snplearn.workflow.step import start_step

start_step(snakemake.log[0])
params, study = snakemake.params, Study.load(dict(snakemake.input))
model, snp_set = snakemake.wildcards.model, snakemake.wildcards.snp_set
views = views_of(study, model, np.load(snakemake.input.pool), params.seed)
if params.selection:
    views = narrowed(views, pd.read_parquet(snakemake.input.ranking), *params.selection[1:])
scores, importance = run_model(
    study,
    views,
    params.settings,
    snp_set=snp_set,
    build=params.build,
    folder=Path(snakemake.output.models),
    threads=snakemake.threads,
)
scores.assign(model=model, snp_set=snp_set).to_parquet(snakemake.output.scores)
importance.to_parquet(snakemake.output.importance)
