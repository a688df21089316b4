from snplearn.arrays import save_array
from snplearn.cohort.losses import warn_of
from snplearn.cohort.phenotypes import Phenotypes
from snplearn.cohort.splits import draw_splits, read_fixed_roles, relatives_across, split_table
from snplearn.cohort.study import Cohort
from snplearn.tables import write_table
from snplearn.workflow.step import start_step

start_step(snakemake)
cohort, splits = Cohort.load(dict(snakemake.input)), snakemake.params.splits
samples, fixed = cohort.people["sample"], None
if "column" in splits:
    fixed = read_fixed_roles(Phenotypes(snakemake.params.phenotypes), splits["column"], samples)
fates = draw_splits(cohort.people, cohort.pairs, splits, snakemake.params.seed, fixed)

write_table(split_table(fates, samples), snakemake.output.table)
save_array(snakemake.output.fates, fates)

warn_of(relatives_across(cohort.people, cohort.pairs, fates))
