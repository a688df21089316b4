from pathlib import Path

import pandas as pd

from snplearn.workflow.step import start_step
from snplearn.genotypes.store import Store
from snplearn.methods.job_files import read_tables
from snplearn.predict.models import Saved, gather, publish
from snplearn.predict.population import Population
from snplearn.predict.reference import Reference
from snplearn.traits.kinds import KINDS

inputs = start_step(snakemake)
params, output, threads = snakemake.params, snakemake.output, snakemake.threads
samples, loadings = pd.read_parquet(inputs.participants), pd.read_parquet(inputs.loadings)
variants, folder = (
    pd.read_parquet(inputs.variants, columns=["variant", "id", "row", "frequency"]),
    Path(output.models),
)
genotypes, models = Store(inputs.store).genotypes(samples["sample"]), gather(inputs.fits, folder)
controls, sampled = (read_tables(inputs.fits, name)[name] for name in ("controls", "sampled"))
reference, pcs = Reference.from_study(
    controls,
    sampled,
    KINDS[models[0].kind].has_cases,
    loadings,
    genotypes.take(loadings["row"].to_numpy()),
    threads,
)
population = Population.of_study(
    models, reference.markers, variants, genotypes.take(variants["row"].to_numpy()), pcs, threads
)
publish(Saved(models, reference, population), params.exported, folder)
