import numpy as np

from snplearn.cohort.study import Study
from snplearn.methods import registry
from snplearn.methods.shards import read_importance
from snplearn.studies.context import Context
from snplearn.tables import write_table
from snplearn.workflow.step import start_step

start_step(snakemake)
name, study = snakemake.wildcards.study, Study.load(dict(snakemake.input))
pool = np.load(snakemake.input.pool)
ranking = read_importance(folders) if (folders := snakemake.input.get("ranking")) else None
context = Context(name, study, pool, snakemake.params.config, snakemake.threads, ranking)
write_table(registry.load(name).run(context), snakemake.output.table)
