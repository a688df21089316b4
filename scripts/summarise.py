import pandas as pd

from snplearn.workflow.step import start_step
from snplearn.core.tables import stacked, write_table
from snplearn.methods.job_files import by_method, read_tables
from snplearn.methods.spec import method_named
from snplearn.workflow.loading import load_variants

inputs = start_step(snakemake)
params, output = snakemake.params, snakemake.output
variants, samples = load_variants(inputs), pd.read_parquet(inputs.participants)
summarise = method_named(params.explainer).explainer().summarise
summaries = {
    snp_set: summarise(
        read_tables(by_method(inputs.explanations, snp_set)[params.explainer]), variants, samples
    )
    for snp_set in params.snp_sets
}
for name, path in output.items():
    write_table(
        stacked({snp_set: each[name] for snp_set, each in summaries.items()}, "snp_set"), path
    )
