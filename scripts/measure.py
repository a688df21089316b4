import pandas as pd

from snplearn.workflow.step import start_step
from snplearn.core.tables import write_table
from snplearn.evaluation.comparison import compare_models
from snplearn.evaluation.effect_sizes import effect_sizes
from snplearn.evaluation.gain import gain_table
from snplearn.evaluation.metrics import (
    metrics_by_group,
    metrics_by_part,
    metrics_table,
    predict_test_people,
)
from snplearn.methods.job_files import read_scores, read_tables
from snplearn.samples.ancestry import ancestry_groups, pcs_of
from snplearn.workflow.loading import load_participants

inputs = start_step(snakemake)
params, output = snakemake.params, snakemake.output
participants, scores = load_participants(inputs), read_scores(inputs.fits)
predictions = predict_test_people(scores, participants)
write_table(predictions.drop(columns="person"), output.predictions)
write_table(metrics_table(scores, participants), output.metrics)
write_table(metrics_by_group(predictions, participants), output.by_group)
write_table(metrics_by_part(scores, participants), output.parts)
write_table(compare_models(predictions, participants), output.comparisons)
unseen = pd.concat([scores, *read_tables(inputs.fits, "fit_scores").values()])
write_table(gain_table(unseen, participants, params.published), output.gain)
ancestry = ancestry_groups(
    pcs_of(pd.read_parquet(inputs.pcs), participants.samples["sample"]).to_numpy()
)
write_table(
    effect_sizes(predictions, participants, ancestry, params.prevalence), output.effect_sizes
)
