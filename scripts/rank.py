from snplearn.workflow.step import start_step
from snplearn.core.parallel import Shard
from snplearn.methods.job_files import save_job
from snplearn.methods.running import run_ranker
from snplearn.workflow.views import load_views

inputs = start_step(snakemake)
params, output, wildcards, threads = (
    snakemake.params,
    snakemake.output,
    snakemake.wildcards,
    snakemake.threads,
)
views, depth = load_views(inputs, params.task, Shard.named(wildcards.shard)), params.task.depth
save_job(
    output.folder, {}, run_ranker(params.task.method, views, depth, threads) if views else {}, depth
)
