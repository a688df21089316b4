from snplearn.workflow.step import start_step
from snplearn.association.heritability import heritability_table
from snplearn.association.mixed_model import fit_mixed_models
from snplearn.core.tables import write_table
from snplearn.workflow.loading import load_studies

inputs = start_step(snakemake)
params, output, threads = snakemake.params, snakemake.output, snakemake.threads
fitted = fit_mixed_models(load_studies(inputs), threads)
for (nulls, heritability), models, table in zip(
    fitted, output.null_models, output.heritability, strict=True
):
    nulls.save(models)
    write_table(heritability_table(heritability, nulls.group.trait, params.prevalence), table)
