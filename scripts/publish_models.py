from pathlib import Path

import pandas as pd

from snplearn.cohort.study import Cohort
from snplearn.genotypes.store import Store
from snplearn.methods.shards import read_tables
from snplearn.scoring.models import publish
from snplearn.scoring.reference import Reference
from snplearn.workflow.step import start_step

start_step(snakemake)
files = dict(snakemake.input)
cohort, loadings = Cohort.load(files), pd.read_parquet(files["loadings"])
markers = Store(files["store"]).genotypes(cohort.people["sample"]).take(loadings["row"].to_numpy())
scores = read_tables(files["fits"], "scores")["scores"]
reference = Reference.of(cohort, scores, loadings, markers, snakemake.threads)
publish(files["fits"], reference, Path(snakemake.output.models))
