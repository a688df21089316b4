from pathlib import Path

from snplearn.workflow.step import log, start_step
from snplearn.association.facts import GwasFacts
from snplearn.report.build import build_report
from snplearn.report.results import Results
from snplearn.samples.facts import KinshipFacts, QcFacts
from snplearn.traits.facts import DesignFacts
from snplearn.workflow.loading import load_participants

inputs = start_step(snakemake)
params, output = snakemake.params, snakemake.output
facts = (
    QcFacts.load(inputs.qc_facts),
    KinshipFacts.load(inputs.kinship_facts),
    DesignFacts.load(inputs.design_facts),
    GwasFacts.load(inputs.gwas_facts),
)
results = Results(
    vars(inputs), Path(output.report).parent, params.settings, load_participants(inputs), *facts
)
report = Path(output.report)
page, summary = build_report(results, Path(output.figures), snakemake.threads)
report.write_text(page, encoding="utf-8")
summary.save(output.summary)
if not params.settings.is_one_of_several:
    log.info(f"The report is {report.absolute()}")
