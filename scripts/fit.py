from pathlib import Path

from snplearn.cohort.study import Study
from snplearn.methods.running import run_model
from snplearn.methods.shards import load_views, save_tables
from snplearn.parallel import Shard
from snplearn.workflow.step import start_step

start_step(snakemake)
files, params, names = dict(snakemake.input), snakemake.params, snakemake.wildcards
study, shard = Study.load(files), Shard.named(names.shard)
folder, tables = Path(snakemake.output.folder), {}
if views := load_views(study, names.model, files, params.job, shard):
    tables = run_model(
        study,
        views,
        params.settings,
        snp_set=names.snp_set,
        build=params.build,
        folder=folder,
        threads=snakemake.threads,
    )
save_tables(tables, folder)
