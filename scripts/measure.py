from snplearn.cohort.study import Cohort
from snplearn.evaluation.metrics import (
    metrics_by_group,
    metrics_table,
    predict_test_people,
)
from snplearn.methods.shards import read_tables
from snplearn.tables import write_table
from snplearn.workflow.step import start_step

start_step(snakemake.log[0])
cohort = Cohort.load(dict(snakemake.input))
predictions = predict_test_people(read_tables(snakemake.input.fits, "scores")["scores"], cohort)

write_table(predictions.drop(columns="person"), snakemake.output.predictions)
write_table(metrics_table(predictions, cohort), snakemake.output.metrics)
write_table(metrics_by_group(predictions, cohort), snakemake.output.by_group)
