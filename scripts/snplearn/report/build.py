"""Put the report together."""

import sys
from multiprocessing import get_context
from pathlib import Path

import numpy as np

from snplearn.core.parallel import Shard
from snplearn.pages.page import Page
from snplearn.report.agreement import describe_agreement
from snplearn.report.biology import describe_biology
from snplearn.report.classifier import describe_classifier
from snplearn.report.facts import TraitSummary
from snplearn.report.gain import describe_gain, gain_headline
from snplearn.report.genes import confirmed_genes, describe_genes
from snplearn.report.gwas import describe_gwas, inflation
from snplearn.report.hits import describe_hits
from snplearn.report.methods import describe_methods
from snplearn.report.models import describe_models
from snplearn.report.new_cohort import describe_new_cohort
from snplearn.report.outside import describe_outside
from snplearn.report.people import describe_study
from snplearn.report.prediction import describe_prediction
from snplearn.report.rankings import describe_rankings
from snplearn.report.regions import describe_regions
from snplearn.report.regressions import describe_regressions
from snplearn.report.results import Results
from snplearn.report.side_studies import describe_side_studies
from snplearn.report.soundness import describe_soundness
from snplearn.report.standards import describe_standards

STORY = [
    describe_hits,
    describe_regions,
    describe_genes,
    describe_gain,
    describe_prediction,
    describe_new_cohort,
    describe_outside,
    describe_gwas,
    describe_biology,
    describe_regressions,
    describe_study,
    describe_soundness,
]
APPENDIX = [
    describe_classifier,
    describe_models,
    describe_rankings,
    describe_agreement,
    describe_side_studies,
    describe_methods,
    describe_standards,
]


def build_report(results: Results, figures: Path, threads: int) -> tuple[str, TraitSummary]:
    """Save the figures, and return the page and its gist.

    Saving takes most of the time, and holds the GIL. So each of a few processes saves its share.
    """
    total = threads if sys.platform == "linux" else 1
    own, *others = (Shard(number, total) for number in range(1, total + 1))
    helpers = {
        share: get_context("fork").Process(
            target=_save_share, args=(results, figures, share), daemon=True
        )
        for share in others
    }
    for helper in helpers.values():
        helper.start()
    page = _written(results, figures, own)
    for share, helper in helpers.items():
        helper.join()
        if helper.exitcode:  # done again here, it gives its error
            _written(results, figures, share)
    home = "../../report.html" if results.config.is_one_of_several else None
    return page.render(results.config.title, home), _summary(page, results)


def _written(results: Results, figures: Path, share: Shard) -> Page:
    page = Page(figures, share)
    for model in results.models:
        page.colour_of(model)
    for describe in STORY + APPENDIX:
        page.in_appendix = describe in APPENDIX
        with page.surviving(f"The part on {describe.__name__.removeprefix('describe_')}"):
            describe(page, results)
    return page


def _save_share(results: Results, figures: Path, share: Shard) -> None:
    try:
        _written(results, figures, share)
    except OSError:
        sys.exit(1)


def _summary(page: Page, results: Results) -> TraitSummary:
    found, searched = results.findings, results["families"]["snp_set"].iloc[0]
    h2, error = results["heritability"].iloc[0, :2] if "heritability" in results else [np.nan] * 2
    return TraitSummary(
        kind=results.kind.name,
        people=len(results.participants.samples),
        described=results.trait.described,
        model=results.best_model,
        measure=tuple(results.headline.iloc[0, :3]),
        heritability=(h2, error),
        loci=found.loc[found["snp_set"] == searched, ["locus", "partner_locus"]].stack().nunique(),
        genes=confirmed_genes(results),
        inflation=inflation(results["gwas"]),
        gain=gain_headline(results),
        findings=page.findings,
        cautions=page.cautions,
        checks=list(page.checks),
    )
