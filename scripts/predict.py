from functools import partial
from pathlib import Path

import pandas as pd

from snplearn.workflow.step import start_step
from snplearn.core.tables import read_table, write_table
from snplearn.genotypes.store import Store
from snplearn.predict.run import score_files

inputs = start_step(snakemake)
params, output, threads = snakemake.params, snakemake.output, snakemake.threads
validator = None
if params.validation:
    # This takes most of a second to import, which plain scoring is spared.
    from snplearn.predict.validation import TestedStudy, validate

    ids = pd.read_parquet(inputs.participants)["sample"]
    study = TestedStudy(
        ids,
        Store(inputs.store).genotypes(ids),
        pd.read_parquet(inputs.markers),
        read_table(inputs.hits),
    )
    validator = partial(validate, study, params.validation, threads)
genotypes, folder = list(map(Path, inputs.genotypes)), Path(output.predictions).parent
tables = score_files(
    genotypes,
    Path(inputs.models),
    params.settings,
    params.masks,
    folder,
    threads,
    validator,
    list(map(Path, inputs.study_consequences)),
)
for name, path in output.items():
    write_table(tables[name], path)
