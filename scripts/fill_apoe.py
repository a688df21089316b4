from pathlib import Path

from snplearn.cohort.phenotypes import Phenotypes
from snplearn.cohort.typed_apoe import fill_apoe, read_typed
from snplearn.genotypes.store import Store
from snplearn.tables import write_table
from snplearn.workflow.step import start_step

start_step(snakemake)
build, store = snakemake.params.build, Store(snakemake.input.store)
typed = read_typed(Phenotypes(snakemake.params.phenotypes), build)
write_table(fill_apoe(store, typed, build, Path(snakemake.output.pgen)), snakemake.output.table)
