from snplearn.workflow.step import start_step
from snplearn.core.tables import read_table, stacked, write_table
from snplearn.discovery.follow_up import interactions, lead_places
from snplearn.workflow.loading import load_study

inputs = start_step(snakemake)
params, output, threads = snakemake.params, snakemake.output, snakemake.threads
study, candidates = load_study(inputs, roles=False, genes=False), read_table(inputs.candidates)
candidates = candidates[candidates["reason"].isna()]
tables = {
    name: interactions(study, lead_places(candidates, name, study.variants)[: params.top], threads)
    for name in params.snp_sets
}
write_table(stacked(tables, "snp_set"), output.table)
