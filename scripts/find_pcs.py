import numpy as np
import pandas as pd

from snplearn.cohort.ancestry import principal_components
from snplearn.cohort.study import kept_people
from snplearn.genotypes.store import Store
from snplearn.tables import write_table
from snplearn.workflow.step import start_step

start_step(snakemake)
people = kept_people(snakemake.input.people)
pcs, loadings = principal_components(
    Store(snakemake.input.store).genotypes(people["sample"]),
    np.flatnonzero(people["unrelated"]),
    pd.read_parquet(snakemake.input.markers),
    snakemake.params.pcs,
    snakemake.threads,
)
write_table(people[["sample"]].join(pcs), snakemake.output.pcs)
loadings.to_parquet(snakemake.output.loadings)
