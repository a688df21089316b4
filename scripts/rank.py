from snplearn.cohort.study import Study
from snplearn.methods.running import prepared_views, run_ranker
from snplearn.workflow.step import start_step

start_step(snakemake.log[0])
files, params = dict(snakemake.input), snakemake.params
views = prepared_views(Study.load(files), snakemake.wildcards.ranker, files, params.plan)
ranking = run_ranker(views, params.settings, params.depth, snakemake.threads)
ranking.to_parquet(snakemake.output.ranking)
