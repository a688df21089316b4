import numpy as np

from snplearn.workflow.step import start_step
from snplearn.core.arrays import save_array
from snplearn.discovery.screen import screen_everyone
from snplearn.methods.job_files import read_rankings
from snplearn.traits.roles import FINAL
from snplearn.workflow.loading import load_study

inputs = start_step(snakemake)
params, output, threads = snakemake.params, snakemake.output, snakemake.threads
study = load_study(inputs, roles=False, genes=False)
final = read_rankings(inputs.ranking, final=True).get(FINAL)
pairs = final.pairs if final and np.load(inputs.final_people).all() else None
screened = screen_everyone(study, np.load(inputs.snp_set), params.screen, threads, pairs)
save_array(output.dominance, screened.dominance)
save_array(output.pairs, screened.pairs)
