import numpy as np

from snplearn.workflow.step import start_step
from snplearn.core.tables import write_table
from snplearn.methods.job_files import read_rankings
from snplearn.side_analyses.context import Context
from snplearn.side_analyses.spec import analysis_named
from snplearn.workflow.loading import load_study

inputs = start_step(snakemake)
params, output, wildcards, threads = (
    snakemake.params,
    snakemake.output,
    snakemake.wildcards,
    snakemake.threads,
)
task = params.task
context = Context(
    name=wildcards.analysis,
    study=load_study(inputs),
    snp_set=np.load(inputs.snp_set),
    methods=task.methods,
    rankings=read_rankings(inputs.ranking),
    seed=task.seed,
    build=task.build,
    device=task.device,
    threads=threads,
)
write_table(analysis_named(wildcards.analysis).code().run(context, task.settings), output.table)
