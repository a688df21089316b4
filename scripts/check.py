from pathlib import Path

from snplearn.workflow.step import log, start_step
from snplearn.annotation.effect_tables import Header
from snplearn.annotation.gene_sets import read_gene_sets
from snplearn.annotation.scoring_files import scoring_columns
from snplearn.annotation.summary_statistics import statistics_columns
from snplearn.genotypes.lifting import read_chains
from snplearn.genotypes.survey import list_samples, require_build
from snplearn.predict.new_table import NewTable
from snplearn.workflow.check import check_bgen, check_gene_tests, check_inputs

inputs = start_step(snakemake)
params, output = snakemake.params, snakemake.output
if inputs.gene_sets:
    read_gene_sets(Path(inputs.gene_sets))
for path in inputs.statistics:
    statistics_columns(Header.of(Path(path)))
for path in inputs.outside:
    statistics_columns(Header.of(Path(path)), needs_direction=True)
for path in inputs.published:
    scoring_columns(Header.of(Path(path)))
if params.new_phenotypes:
    new = (
        list_samples(list(map(Path, inputs.new_genotypes)), params.build)["sample"]
        if inputs.new_genotypes
        else []
    )
    NewTable(params.new_phenotypes, params.phenotypes, new).check(
        [trait for trait, _ in params.traits.values()]
    )
genotypes = list(map(Path, inputs.genotypes))
require_build(genotypes, params.build, read_chains(inputs.chains, params.build))
summary = check_inputs(
    genotypes, params.build, params.phenotypes, params.traits, params.lists, params.seed
)
summary += check_bgen(genotypes, params.bgen_ref)
consequences = list(map(Path, inputs.consequences))
summary += check_gene_tests(
    genotypes, consequences, params.has_gtf, params.build, params.gene_tests, params.bgen_ref
)
log.info(summary := summary + params.forecast)
Path(output.summary).write_text(summary, encoding="utf-8")
