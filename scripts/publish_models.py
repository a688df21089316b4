from pathlib import Path

import pandas as pd

from snplearn.workflow.step import start_step
from snplearn.genotypes.store import Store
from snplearn.methods.job_files import read_scores
from snplearn.predict.models import publish
from snplearn.predict.reference import Reference
from snplearn.workflow.loading import load_participants

inputs = start_step(snakemake)
params, output, threads = snakemake.params, snakemake.output, snakemake.threads
participants, loadings = load_participants(inputs, design=False), pd.read_parquet(inputs.loadings)
markers = (
    Store(inputs.store).genotypes(participants.samples["sample"]).take(loadings["row"].to_numpy())
)
reference = Reference.from_study(participants, read_scores(inputs.fits), loadings, markers, threads)
publish(inputs.fits, params.exported, reference, Path(output.models))
