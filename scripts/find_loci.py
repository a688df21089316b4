import numpy as np

from snplearn.workflow.step import start_step
from snplearn.association.null_models import NullModels
from snplearn.core.tables import read_table, stacked, write_table
from snplearn.discovery.discover import discover
from snplearn.discovery.screen import Screened
from snplearn.discovery.search import Search
from snplearn.methods.job_files import by_method, read_rankings
from snplearn.workflow.loading import load_study

inputs = start_step(snakemake)
params, output, threads = snakemake.params, snakemake.output, snakemake.threads
study, found = load_study(inputs), {}
splits = min(params.splits, len(study.participants.splits))
nulls = NullModels.load(inputs.null_models, study)
additive = read_table(inputs.gwas, ["neg_log_10_p_value"]).iloc[:, 0].to_numpy(float)
genes = len(read_table(inputs.gene_results, ["p"])) if inputs.gene_results else 0
for number, (snp_set, shared_name) in enumerate(params.snp_sets.items()):
    # A ranker that is an explainer too nominates as the explainer.
    folders = (
        by_method(inputs.rankings, shared_name)
        | by_method(inputs.fits, snp_set)
        | by_method(inputs.explanations, snp_set)
    )
    importance = {method: read_rankings(folders[method]) for method in params.methods}
    search = Search(
        study, nulls, additive, np.load(inputs.snp_sets[number]), params.min_maf, threads, genes
    )
    screened = Screened(np.load(inputs.dominance[number]), np.load(inputs.pairs[number]))
    found[snp_set] = discover(search, screened, importance, splits, params.reference)
for name, path in output.items():
    write_table(stacked({snp_set: each[name] for snp_set, each in found.items()}, "snp_set"), path)
