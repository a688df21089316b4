from pathlib import Path

from snplearn.workflow.step import start_step
from snplearn.association.gwas import associate, gwas_facts
from snplearn.association.null_models import NullModels
from snplearn.core.parallel import Shard
from snplearn.core.tables import write_table
from snplearn.samples.losses import relatives_set_aside, warn_of
from snplearn.workflow.loading import load_study

inputs = start_step(snakemake)
params, output, threads = snakemake.params, snakemake.output, snakemake.threads
study, shard = load_study(inputs, roles=False, genes=False), Shard.named(snakemake.wildcards.shard)
nulls = NullModels.load(inputs.null_models, study)
gwas_facts(nulls).save(output.facts)
if shard.number == 1:
    warn_of(relatives_set_aside(len(nulls.group), len(study.participants.samples)))
share = shard.share_of(len(study.variants), study.genotypes.block)
Path(output.table).touch()
if len(study.variants[share]):
    table = associate(study, nulls, params.build, threads, share)
    write_table(table, output.table, header=shard.number == 1)
