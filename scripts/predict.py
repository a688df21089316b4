from functools import partial
from pathlib import Path

import pandas as pd

from snplearn.workflow.step import start_step
from snplearn.core.tables import read_table
from snplearn.genotypes.store import Store
from snplearn.predict.run import NewFiles, score_files
from snplearn.predict.writing import write_results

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
files = NewFiles(
    list(map(Path, inputs.genotypes)),
    params.settings,
    params.masks,
    inputs.chains,
    params.study,
    params.family,
    params.trait,
)
consequences, folder = list(map(Path, inputs.study_consequences)), Path(output.predictions).parent
tables = score_files(files, Path(inputs.models), folder, threads, validator, consequences)
write_results(tables, folder)
