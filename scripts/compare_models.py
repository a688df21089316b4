from snplearn.workflow.step import start_step
from snplearn.core.tables import read_table, write_table
from snplearn.evaluation.comparison import compare_models
from snplearn.evaluation.metrics import metrics_by_part
from snplearn.evaluation.operating import accuracy_by_quantile, predictive_values
from snplearn.methods.job_files import read_scores
from snplearn.workflow.loading import load_participants

inputs = start_step(snakemake)
params, output = snakemake.params, snakemake.output
participants, scores = load_participants(inputs), read_scores(inputs.fits)
write_table(compare_models(read_table(inputs.predictions)), output.comparisons)
write_table(accuracy_by_quantile(scores, participants), output.quantiles)
write_table(metrics_by_part(scores, participants), output.parts)
write_table(predictive_values(scores, participants, params.cost_ratio), output.predictive_values)
