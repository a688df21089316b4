"""The leaders by Fisher's test, in the report."""

from snplearn.core.settings import Section
from snplearn.pages.page import Page
from snplearn.pages.tables import Tables

TOP = 50
SHOWN = 20


def describe(page: Page, results: Tables, settings: Section) -> None:
    page.heading("Fisher's test")
    ranking = results["fisher_top"]
    top = ranking[ranking["rank"] <= TOP].groupby(["variant", "id"], sort=False, dropna=False)
    table = top.agg(splits=("rank", "size"), rank=("rank", "median"), p=("neg_log10_p", "median"))
    table = table.sort_values(["splits", "rank"], ascending=[False, True]).head(SHOWN).reset_index()
    names = {
        "variant": "Variant",
        "id": "ID",
        "splits": f"Splits in the top {TOP}",
        "rank": "Median rank",
        "p": "Median -log10 p",
    }
    page.table(
        table.assign(rank=table["rank"].round().astype(int)),
        "The leaders by Fisher's exact test in training people. A rank is no finding: the test is "
        "not adjusted for ancestry, and some variants lead even on pure noise.",
        results.source("fisher_top"),
        names,
    )
