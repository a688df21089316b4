"""The side analyses that the config's `studies` asks for."""

from snplearn.pages.page import Page
from snplearn.report.results import Results
from snplearn.side_analyses.spec import analysis_named


def describe_side_studies(page: Page, results: Results) -> None:
    page.section("Do the methods behave as they should?")
    for name in filter(results.__contains__, results.config.side_analyses):
        analysis = analysis_named(name)
        page.heading(analysis.title)
        if results[name].empty:
            page.absent(f"This needs {analysis.needs}.")
            continue
        with page.surviving(f"The part on {name}"):
            analysis.figure().draw(page, results[name], results.source(name))
    if others := [name for name in results.config.side_analyses if name not in results]:
        page.absent(f"Add any of these to `studies` for more checks: {', '.join(others)}.")
