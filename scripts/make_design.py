import pandas as pd

from snplearn.workflow.step import start_step
from snplearn.core.arrays import save_array
from snplearn.samples.ancestry import pcs_of
from snplearn.samples.facts import QcFacts
from snplearn.traits.covariates import design_matrix, read_covariates, with_sex
from snplearn.traits.reading import read_trait_of

inputs = start_step(snakemake)
params, output = snakemake.params, snakemake.output
samples = pd.read_parquet(inputs.participants)
sheet = read_trait_of(samples["sample"], params.trait).sheet
covariates = read_covariates(sheet, params.trait, samples["sample"])
covariates = with_sex(covariates, samples, pd.read_parquet(inputs.variants, columns=["chrom"]))
if QcFacts.load(inputs.qc_facts).selective:
    covariates["call rate"] = samples["call_rate"].to_numpy()
design, facts = design_matrix(
    covariates, samples["cohort"], pcs_of(pd.read_parquet(inputs.pcs), samples["sample"])
)
save_array(output.design, design)
facts.save(output.facts)
covariates.reset_index(drop=True).to_parquet(output.covariates)
