from snplearn.cohort.study import Cohort
from snplearn.evaluation.metrics import (
    metrics_by_group,
    metrics_table,
    predict_test_people,
)
from snplearn.methods.shards import read_tables
from snplearn.tables import write_table
from snplearn.workflow.step import start_step

start_step(snakemake)
cohort = Cohort.load(dict(snakemake.input))
scores = read_tables(snakemake.input.fits, "scores")["scores"]
predictions = predict_test_people(scores, cohort)

write_table(predictions.drop(columns="person"), snakemake.output.predictions)
write_table(metrics_table(scores, cohort), snakemake.output.metrics)
write_table(metrics_by_group(predictions, cohort), snakemake.output.by_group)
