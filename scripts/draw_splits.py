import pandas as pd

from snplearn.workflow.step import start_step
from snplearn.core.arrays import save_array
from snplearn.core.tables import read_table, write_table
from snplearn.samples.losses import warn_of
from snplearn.samples.sheet import SampleSheet
from snplearn.traits.settings import about_trait
from snplearn.traits.splits import (
    draw_splits,
    final_people,
    read_fixed_roles,
    relatives_across,
    split_table,
)

inputs = start_step(snakemake)
params, output = snakemake.params, snakemake.output
samples, relatives, fixed = pd.read_parquet(inputs.participants), read_table(inputs.relatives), None
if params.splits.column:
    fixed = read_fixed_roles(
        SampleSheet(params.trait.sheet, samples["sample"], [params.splits.column]),
        params.splits.column,
        samples["sample"],
    )
with about_trait(params.trait):
    roles = draw_splits(samples, relatives, params.splits, params.seed, fixed)
write_table(split_table(roles, samples["sample"]), output.table)
save_array(output.roles, roles)
save_array(output.final, final_people(samples, roles, params.splits, params.seed))
warn_of(relatives_across(samples, relatives, roles))
