from snplearn.cohort.study import Study
from snplearn.methods.running import run_score
from snplearn.methods.shards import load_views, save_tables
from snplearn.parallel import Shard
from snplearn.workflow.step import start_step

start_step(snakemake)
files, params, names = dict(snakemake.input), snakemake.params, snakemake.wildcards
study, shard = Study.load(files), Shard.named(names.shard)
views = load_views(study, names.score, files, params.job, shard)
save_tables(
    run_score(views, params.settings, snakemake.threads) if views else {}, snakemake.output.folder
)
