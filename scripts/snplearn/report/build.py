"""Put the report together."""

from pathlib import Path

from snplearn.pages.page import Page
from snplearn.report.agreement import describe_agreement
from snplearn.report.biology import describe_biology
from snplearn.report.checks import describe_checks
from snplearn.report.classifier import describe_classifier
from snplearn.report.gwas import describe_gwas
from snplearn.report.hits import describe_hits
from snplearn.report.methods import describe_methods
from snplearn.report.models import describe_models
from snplearn.report.people import describe_study
from snplearn.report.prediction import describe_prediction
from snplearn.report.rankings import describe_rankings
from snplearn.report.regions import describe_regions
from snplearn.report.regressions import describe_regressions
from snplearn.report.results import Results

SECTIONS = [
    describe_prediction,
    describe_classifier,
    describe_models,
    describe_hits,
    describe_regions,
    describe_gwas,
    describe_rankings,
    describe_agreement,
    describe_biology,
    describe_regressions,
    describe_study,
    describe_checks,
    describe_methods,
]


def build_report(results: Results, figures: Path) -> str:
    """Save the figures and return the page."""
    page = Page(figures)
    for describe in SECTIONS:
        with page.surviving(f"The part on {describe.__name__.removeprefix('describe_')}"):
            describe(page, results)
    return page.render(results.config.title)
