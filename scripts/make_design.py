import pandas as pd

from snplearn.arrays import save_array
from snplearn.cohort.covariates import design_matrix, read_covariates, with_sex
from snplearn.cohort.phenotypes import Phenotypes
from snplearn.cohort.study import kept_people
from snplearn.tables import read_table
from snplearn.workflow.step import start_step

start_step(snakemake.log[0])
people = kept_people(snakemake.input.people)
covariates = read_covariates(Phenotypes(snakemake.params.phenotypes), people["sample"])
covariates = with_sex(
    covariates, people, pd.read_parquet(snakemake.input.variants, columns=["chrom"])
)
pcs = read_table(snakemake.input.pcs).drop(columns="sample")

save_array(snakemake.output.design, design_matrix(covariates, people["cohort"], pcs))
covariates.reset_index(drop=True).to_parquet(snakemake.output.covariates)
