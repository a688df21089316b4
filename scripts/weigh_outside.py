from pathlib import Path

from snplearn.workflow.step import log, start_step
from snplearn.annotation.summary_statistics import match_statistics
from snplearn.core.tables import write_table
from snplearn.genotypes.lifting import read_chains
from snplearn.outside.weighing import weigh
from snplearn.workflow.loading import load_study

inputs = start_step(snakemake)
params, output = snakemake.params, snakemake.output
study = load_study(inputs, roles=False, genes=False)
statistics = match_statistics(
    Path(inputs.statistics),
    study.variants,
    params.build,
    read_chains(inputs.chains, params.build),
    needs_direction=True,
)
evidence, score, table, facts = weigh(study, statistics, params.seed, snakemake.threads)
evidence.save(output.evidence)
score.save(output.score)
write_table(table, output.table)
facts.save(output.facts)
if facts.has_overlap:
    log.warning(facts.overlap_note)
