from snplearn.cohort.study import Cohort
from snplearn.evaluation.comparison import compare_models
from snplearn.evaluation.metrics import metrics_by_part
from snplearn.evaluation.operating import accuracy_by_quantile, predictive_values
from snplearn.methods.shards import read_tables
from snplearn.tables import read_table, write_table
from snplearn.workflow.step import start_step

start_step(snakemake)
cohort, scores = (
    Cohort.load(dict(snakemake.input)),
    read_tables(snakemake.input.fits, "scores")["scores"],
)
values = predictive_values(scores, cohort, snakemake.params.cost_ratio)

write_table(compare_models(read_table(snakemake.input.predictions)), snakemake.output.comparisons)
write_table(accuracy_by_quantile(scores, cohort), snakemake.output.quantiles)
write_table(metrics_by_part(scores, cohort), snakemake.output.parts)
write_table(values, snakemake.output.predictive_values)
