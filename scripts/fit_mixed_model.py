from snplearn.workflow.step import start_step
from snplearn.association.heritability import heritability_table
from snplearn.association.mixed_model import fit_mixed_model
from snplearn.core.tables import write_table
from snplearn.workflow.loading import load_study

inputs = start_step(snakemake)
params, output, threads = snakemake.params, snakemake.output, snakemake.threads
nulls, heritability = fit_mixed_model(load_study(inputs, roles=False, genes=False), threads)
nulls.save(output.null_models)
case_share = nulls.group.trait.values.mean()
write_table(heritability_table(heritability, case_share, params.prevalence), output.heritability)
