from pathlib import Path

from snplearn.workflow.step import log, start_step
from snplearn.core.tables import read_table, write_table
from snplearn.discovery.across_traits import GWAS_COLUMNS, shared_loci
from snplearn.report.facts import TraitSummary
from snplearn.report.overview import build_overview, trait_table
from snplearn.workflow.loading import load_variants

inputs = start_step(snakemake)
params, output = snakemake.params, snakemake.output
summaries = dict(zip(params.names, map(TraitSummary.load, inputs.summaries), strict=True))
hits = {name: read_table(path) for name, path in zip(params.names, inputs.hits, strict=True)}
gwas = (read_table(path, GWAS_COLUMNS) for path in inputs.gwas)
loci = shared_loci(load_variants(inputs), hits, gwas, params.snp_set)
write_table(trait_table(summaries), output.traits)
write_table(loci, output.shared_loci)
report = Path(output.report)
Path(output.figures).mkdir(exist_ok=True)
page, answer = build_overview(params.title, summaries, loci, Path(output.figures))
report.write_text(page, encoding="utf-8")
answer.save(output.summary)
log.info(f"The report is {report.absolute()}")
