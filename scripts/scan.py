from snplearn.cohort.study import Study
from snplearn.methods.running import run_scan
from snplearn.methods.shards import load_views, save_tables
from snplearn.parallel import EVERYTHING, Shard
from snplearn.workflow.step import start_step

start_step(snakemake)
files, params, names = dict(snakemake.input), snakemake.params, snakemake.wildcards
study, shard = Study.load(files), Shard.named(names.shard)
views = load_views(study, names.ranker, files, params.job, EVERYTHING)
scanned = run_scan(views, params.settings, int(names.step), shard, snakemake.threads)
save_tables({"scanned": scanned}, snakemake.output.folder)
