from snplearn.cohort.study import Study
from snplearn.discovery.association import associate
from snplearn.tables import write_table
from snplearn.workflow.step import start_step

start_step(snakemake.log[0])
study = Study.load(dict(snakemake.input))
write_table(associate(study, snakemake.params.build, snakemake.threads), snakemake.output.table)
