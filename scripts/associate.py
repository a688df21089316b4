from dataclasses import replace

from snplearn.cohort.losses import relatives_set_aside, warn_of
from snplearn.cohort.study import Study
from snplearn.discovery.association import associate
from snplearn.parallel import Shard
from snplearn.tables import write_table
from snplearn.workflow.step import start_step

start_step(snakemake)
study, shard = Study.load(dict(snakemake.input)), Shard.named(snakemake.wildcards.shard)
if shard.number == 1:
    warn_of(relatives_set_aside(study.cohort.people["unrelated"]))
share = shard.of(len(study.variants), study.genotypes.block)
study = replace(study, variants=study.variants[share], genotypes=study.genotypes.take(share))
open(snakemake.output.table, "wb").close()
if len(study.variants):
    table = associate(study, snakemake.params.build, snakemake.threads)
    write_table(table, snakemake.output.table, header=shard.number == 1)
