"""GenNet's leading genes and terms, in the report."""

from snplearn.core.settings import Section
from snplearn.pages.page import Page
from snplearn.pages.tables import Tables

SHOWN = 6


def describe(page: Page, results: Tables, settings: Section) -> None:
    page.heading("GenNet")
    nodes = results.first_set_of("gennet_paths")
    leaders = nodes[(nodes["rank"] <= SHOWN) & (nodes["focus"] > 0)]
    page.table(
        leaders[["kind", "name", "genes", "importance", "focus"]].rename(columns=str.capitalize),
        "GenNet's leading genes and Gene Ontology terms. Importance is what flows through each; "
        "focus is how much importance its genes hold for their number. A rank is no finding.",
        results.source("gennet_paths"),
    )
