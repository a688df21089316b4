import pandas as pd

from snplearn.arrays import save_array
from snplearn.cohort.covariates import design_matrix, read_covariates, with_sex
from snplearn.cohort.phenotypes import Phenotypes
from snplearn.cohort.study import kept_people
from snplearn.tables import read_facts, read_table, write_facts
from snplearn.workflow.step import start_step

start_step(snakemake)
people = kept_people(snakemake.input.people)
covariates = read_covariates(Phenotypes(snakemake.params.phenotypes), people["sample"])
covariates = with_sex(
    covariates, people, pd.read_parquet(snakemake.input.variants, columns=["chrom"])
)
if read_facts(snakemake.input.qc_facts)["selective"]:
    covariates["call rate"] = people["call_rate"].to_numpy()
pcs = read_table(snakemake.input.pcs).drop(columns="sample")
design, adjusted_for = design_matrix(covariates, people["cohort"], pcs)
save_array(snakemake.output.design, design)
write_facts(snakemake.output.facts, {"adjusted_for": adjusted_for})
covariates.reset_index(drop=True).to_parquet(snakemake.output.covariates)
