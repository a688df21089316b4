from pathlib import Path

from snplearn.workflow.step import start_step
from snplearn.core.parallel import Shard
from snplearn.methods.job_files import save_job
from snplearn.methods.running import run_model
from snplearn.workflow.views import load_views

inputs = start_step(snakemake)
params, output, wildcards, threads = (
    snakemake.params,
    snakemake.output,
    snakemake.wildcards,
    snakemake.threads,
)
folder = Path(output.folder)
folder.mkdir(parents=True, exist_ok=True)
if views := load_views(inputs, params.task, Shard.named(wildcards.shard)):
    scores, importance = run_model(
        params.task.method,
        views,
        snp_set=wildcards.snp_set,
        build=params.build,
        folder=folder,
        threads=threads,
    )
    save_job(folder, {"scores": scores}, importance)
