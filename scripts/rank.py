from snplearn.cohort.study import Study
from snplearn.methods.registry import METHODS
from snplearn.methods.running import run_ranker
from snplearn.methods.shards import load_views, save_tables
from snplearn.parallel import EVERYTHING, Shard
from snplearn.workflow.step import start_step

start_step(snakemake)
files, params, names = dict(snakemake.input), snakemake.params, snakemake.wildcards
study, shard = Study.load(files), Shard.named(names.shard)
tables = {}
if views := load_views(study, names.ranker, files, params.job, shard):
    tables["importance"] = run_ranker(views, params.settings, params.depth, snakemake.threads)
    if METHODS[names.ranker].by_variants and shard != EVERYTHING:
        tables["importance"]["depth"] = params.depth
save_tables(tables, snakemake.output.folder)
