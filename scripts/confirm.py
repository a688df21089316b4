from snplearn.workflow.step import start_step
from snplearn.core.tables import stacked, write_table
from snplearn.discovery.discover import discover
from snplearn.methods.job_files import by_method, read_rankings
from snplearn.workflow.loading import load_study

inputs = start_step(snakemake)
params, output, threads = snakemake.params, snakemake.output, snakemake.threads
study, found = load_study(inputs), {}
splits = min(params.splits, len(study.participants.splits))
for snp_set, shared_name in params.snp_sets.items():
    # A ranker that is an explainer too nominates as the explainer.
    folders = (
        by_method(inputs.rankings, shared_name)
        | by_method(inputs.fits, snp_set)
        | by_method(inputs.explanations, snp_set)
    )
    importance = {method: read_rankings(folders[method]) for method in params.methods}
    found[snp_set] = discover(study, importance, splits, params.reference, threads)
for name, path in output.items():
    write_table(stacked({snp_set: each[name] for snp_set, each in found.items()}, "snp_set"), path)
