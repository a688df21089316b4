from dataclasses import replace
from pathlib import Path

from snplearn.workflow.step import start_step
from snplearn.core.parallel import Shard
from snplearn.methods.fitting import Fitting
from snplearn.methods.job_files import read_tables, save_job
from snplearn.outside.score import OutsideScore
from snplearn.traits.roles import FINAL
from snplearn.workflow.loading import load_participants
from snplearn.workflow.views import load_views

inputs = start_step(snakemake)
params, wildcards, threads = snakemake.params, snakemake.wildcards, snakemake.threads
folder = Path(snakemake.output.folder)
folder.mkdir(parents=True, exist_ok=True)
outside = OutsideScore.load(inputs.outside) if inputs.outside else None
fitting = Fitting(
    params.task.method, wildcards.snp_set, params.build, folder, outside, params.masks
)
views = {view.split: view for view in load_views(inputs, params.task, Shard.named(wildcards.shard))}
final = views.pop(FINAL, None)
if views:
    save_job(folder, *fitting.in_splits(list(views.values()), threads))
if final:
    everyone, splits = (
        load_participants(inputs).everyone,
        read_tables([*inputs.earlier, str(folder)]),
    )
    save_job(folder, fitting.final(replace(final, threads=threads), everyone, splits), {})
