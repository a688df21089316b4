from pathlib import Path

import numpy as np
import pandas as pd

from snplearn.cohort.study import Study
from snplearn.methods.running import narrowed, run_score, views_of
from snplearn.workflow.step import start_step

start_step(snakemake.log[0])
params, study = snakemake.params, Study.load(dict(snakemake.input))
first, last = params.splits
splits, pool = study.cohort.splits[first - 1 : last], np.load(snakemake.input.pool)
views = views_of(study, snakemake.wildcards.score, pool, params.seed, splits)
if params.selection:
    views = narrowed(views, pd.read_parquet(snakemake.input.ranking), *params.selection[1:])
run_score(views, params.settings, Path(snakemake.output.tables), snakemake.threads)
