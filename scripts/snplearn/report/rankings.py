"""Each method's own part of the report."""

from snplearn.pages.page import Page
from snplearn.report.results import Results


def describe_rankings(page: Page, results: Results) -> None:
    page.section("Which variants rank highest?")
    for each in (*results.config.others, *results.config.models):
        if figure := each.spec.figure:
            with page.surviving(f"The part on {each.name}"):
                figure().describe(page, results, each.settings)
    for hint in results.config.hints:
        page.absent(hint)
