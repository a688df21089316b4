import numpy as np

from snplearn.workflow.step import start_step
from snplearn.outside.weighing import Evidence
from snplearn.workflow.loading import load_study

inputs = start_step(snakemake)
params, threads = snakemake.params, snakemake.threads
study = load_study(inputs, design=False, roles=False, genes=False)
evidence = Evidence.load(inputs.evidence).among(np.load(inputs.snp_set))
evidence.score(evidence.fit(study.variants, params.seed, threads), study, threads).save(
    snakemake.output.score
)
