from pathlib import Path

import pandas as pd

from snplearn.workflow.step import start_step
from snplearn.genotypes.store import Store
from snplearn.methods.job_files import read_tables
from snplearn.predict.models import publish
from snplearn.predict.reference import Reference

inputs = start_step(snakemake)
params, output, threads = snakemake.params, snakemake.output, snakemake.threads
samples, loadings = pd.read_parquet(inputs.participants), pd.read_parquet(inputs.loadings)
markers = Store(inputs.store).genotypes(samples["sample"]).take(loadings["row"].to_numpy())
controls = read_tables(inputs.fits, "controls")["controls"]
reference = Reference.from_study(controls, loadings, markers, threads)
publish(inputs.fits, params.exported, reference, Path(output.models))
