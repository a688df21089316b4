from snplearn.workflow.step import start_step
from snplearn.core.tables import write_table
from snplearn.evaluation.comparison import compare_models
from snplearn.evaluation.metrics import (
    metrics_by_group,
    metrics_by_part,
    metrics_table,
    predict_test_people,
)
from snplearn.methods.job_files import read_scores
from snplearn.workflow.loading import load_participants

inputs = start_step(snakemake)
output = snakemake.output
participants, scores = load_participants(inputs), read_scores(inputs.fits)
predictions = predict_test_people(scores, participants)
write_table(predictions.drop(columns="person"), output.predictions)
write_table(metrics_table(scores, participants), output.metrics)
write_table(metrics_by_group(predictions, participants), output.by_group)
write_table(metrics_by_part(scores, participants), output.parts)
write_table(compare_models(predictions, participants), output.comparisons)
