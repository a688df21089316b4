from pathlib import Path

from snplearn.workflow.step import start_step
from snplearn.association.gwas import associate, gwas_facts
from snplearn.association.null_models import NullModels
from snplearn.core.parallel import Shard, parallel
from snplearn.core.tables import write_table
from snplearn.samples.losses import relatives_set_aside, warn_of
from snplearn.workflow.loading import load_studies

inputs = start_step(snakemake)
params, output, threads = snakemake.params, snakemake.output, snakemake.threads
studies, shard = load_studies(inputs), Shard.named(snakemake.wildcards.shard)
traits = list(
    map(
        NullModels.load,
        inputs.null_models or [None] * len(studies.each),
        studies.each,
        strict=True,
    )
)
for nulls, study, facts, table in zip(
    traits, studies.each, output.facts, output.tables, strict=True
):
    gwas_facts(nulls, study.participants).save(facts)
    Path(table).touch()
    if shard.number == 1:
        warn_of(relatives_set_aside(len(nulls.group), len(study.participants.samples)))
share = shard.share_of(len(studies.variants), studies.genotypes.block)
if len(studies.variants[share]):
    tables = zip(
        associate(studies, traits, params.build, threads, share), output.tables, strict=True
    )
    list(parallel(lambda each: write_table(*each, header=shard.number == 1), tables, threads))
