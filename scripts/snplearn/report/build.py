"""Put the report together."""

from pathlib import Path

from snplearn.report.page import Page
from snplearn.report.people import describe_study
from snplearn.report.prediction import describe_prediction
from snplearn.report.results import Results
from snplearn.report.variants import describe_ranking

SECTIONS = [describe_prediction, describe_ranking, describe_study]


def build_report(results: Results, figures: Path) -> str:
    """Save the figures and return the page."""
    page = Page(figures)
    for describe in SECTIONS:
        describe(page, results)
    return page.render(results.config["title"])
