from snplearn.workflow.step import start_step
from snplearn.core.parallel import EVERYTHING, Shard
from snplearn.methods.job_files import save_job
from snplearn.methods.running import run_scan
from snplearn.workflow.views import load_views

inputs = start_step(snakemake)
params, output, wildcards, threads = (
    snakemake.params,
    snakemake.output,
    snakemake.wildcards,
    snakemake.threads,
)
views = load_views(inputs, params.task, EVERYTHING)
scanned = run_scan(
    params.task.method, views, int(wildcards.step), Shard.named(wildcards.shard), threads
)
save_job(output.folder, {"scanned": scanned}, {})
