from snplearn.cohort.study import Study
from snplearn.discovery.follow_up import follow_up
from snplearn.tables import write_table
from snplearn.workflow.step import start_step

start_step(snakemake)
files, params = dict(snakemake.input), snakemake.params
table = follow_up(
    snakemake.wildcards.analysis, Study.load(files), files, params.plan, snakemake.threads
)
write_table(table, snakemake.output.table)
