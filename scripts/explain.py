from snplearn.workflow.step import start_step
from snplearn.core.parallel import Shard
from snplearn.methods.job_files import save_job
from snplearn.methods.running import run_explainer
from snplearn.workflow.views import load_views

inputs = start_step(snakemake)
params, output, wildcards, threads = (
    snakemake.params,
    snakemake.output,
    snakemake.wildcards,
    snakemake.threads,
)
views = load_views(inputs, params.task, Shard.named(wildcards.shard))
tables, importance = run_explainer(params.task.method, views, threads) if views else ({}, {})
save_job(output.folder, tables, importance)
