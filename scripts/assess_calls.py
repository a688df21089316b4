from snplearn.workflow.step import start_step
from snplearn.core.tables import write_table
from snplearn.evaluation.operating import accuracy_by_quantile, predictive_values
from snplearn.methods.job_files import read_scores
from snplearn.workflow.loading import load_participants

inputs = start_step(snakemake)
params, output = snakemake.params, snakemake.output
participants = load_participants(inputs, design=False, roles=False)
scores = read_scores(inputs.fits)
write_table(accuracy_by_quantile(scores, participants), output.quantiles)
write_table(predictive_values(scores, participants, params.cost_ratio), output.predictive_values)
