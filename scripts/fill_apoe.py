from pathlib import Path

from snplearn.workflow.step import start_step
from snplearn.core.tables import write_table
from snplearn.genotypes.store import Store
from snplearn.samples.sheet import SampleSheet
from snplearn.samples.typed_apoe import fill_apoe, read_typed

inputs = start_step(snakemake)
params, output = snakemake.params, snakemake.output
store = Store(inputs.store)
typed = read_typed(
    SampleSheet(params.sheet, store.samples, [params.column]), params.column, params.build
)
write_table(fill_apoe(store, typed, params.build, Path(output.pgen)), output.table)
