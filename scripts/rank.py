import numpy as np

from snplearn.cohort.study import Study
from snplearn.methods.running import run_ranker, views_of
from snplearn.workflow.step import start_step

start_step(snakemake.log[0])
params, study = snakemake.params, Study.load(dict(snakemake.input))
views = views_of(study, snakemake.wildcards.ranker, np.load(snakemake.input.pool), params.seed)
ranking = run_ranker(views, params.settings, params.depth, snakemake.threads)
ranking.to_parquet(snakemake.output.ranking)
