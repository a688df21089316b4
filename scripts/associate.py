from dataclasses import replace
from pathlib import Path

from snplearn.workflow.step import start_step
from snplearn.association.gwas import associate
from snplearn.core.parallel import Shard
from snplearn.core.tables import write_table
from snplearn.samples.losses import relatives_set_aside, warn_of
from snplearn.workflow.loading import load_study

inputs = start_step(snakemake)
params, output, wildcards, threads = (
    snakemake.params,
    snakemake.output,
    snakemake.wildcards,
    snakemake.threads,
)
study, shard = load_study(inputs, roles=False, genes=False), Shard.named(wildcards.shard)
if shard.number == 1:
    warn_of(relatives_set_aside(study.participants.samples["unrelated"]))
share = shard.share_of(len(study.variants), study.genotypes.block)
study = replace(study, variants=study.variants[share], genotypes=study.genotypes.take(share))
Path(output.table).touch()
if len(study.variants):
    write_table(associate(study, params.build, threads), output.table, header=shard.number == 1)
