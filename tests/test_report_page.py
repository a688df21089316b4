"""A report with many findings, pairs, genes and cautions, in a browser."""

import re

import pandas as pd
import pytest

from snplearn.pages.wording import natural_order
from snplearn.simulate.design import Design
from support import Workflow, read, simulated_config

BUSY = Design(
    people=4000,
    variants=1200,
    rare_share=0,
    block_size=2,
    cohorts=49,
    additive_loci=40,
    pairs=3,
    pair_effect=1.5,
    additive_odds_ratio=2,
    polygenic_sd=0,
    confounding=3,
    genes=30,
    planted_genes=4,
    gene_variance=0.6,
)
TOPICS = [
    "Confounding",
    "People and variants lost",
    "Relatives",
    "Inflation",
    "Power",
    "Differences between models",
]


@pytest.fixture(scope="module")
def busy(tmp_path_factory):
    folder = tmp_path_factory.mktemp("busy")
    config = simulated_config(
        BUSY, folder, models=["logistic", "prs"], scores=[], splits={"count": 1}
    )
    people = read(folder / "phenotypes.tsv")
    people["site"] = people["site"].str.removeprefix("simulated_")
    people.to_csv(folder / "phenotypes.tsv", sep="\t", index=False)
    return Workflow(folder, config).run()


@pytest.fixture
def page(busy, browser_page):
    browser_page.goto((busy.results / "report.html").as_uri())
    yield browser_page
    assert browser_page.errors == []


def test_the_summary_leads_with_findings_and_says_what_was_checked(page):
    answer = page.locator(".answer p").all_inner_texts()
    assert re.match(r"Confirmed loci: .* and \d\d more\.", answer[0])
    assert answer[1].startswith("Genes confirmed")
    assert "gain in AUC" in answer[2]
    for shown, topic in zip(page.locator(".checks dt").all_inner_texts(), TOPICS, strict=True):
        assert shown.startswith(topic)
    assert re.search(
        r"share of cases runs from \d+% to \d+% between ancestries", page.inner_text(".cautions")
    )
    assert page.locator(".cautions li").count() > 1
    assert "Confounding take care" in page.locator(".checks .warns").all_inner_texts()


def test_figures_say_what_they_leave_out_and_links_lead_somewhere(busy, page):
    assert "The 40 largest cohorts of 49 are shown." in page.inner_text("#auc_by_group")
    loci = busy.table("hits.tsv")[["locus", "partner_locus"]].stack().nunique()
    assert f"The 30 strongest loci of {loci} are shown" in page.inner_text("body")
    assert page.locator("#pair_risks").count() == 1
    for link in page.locator("a").evaluate_all("all => all.map(a => a.getAttribute('href'))"):
        assert (
            page.locator(link).count() == 1 if link[0] == "#" else (busy.results / link).is_file()
        )
    standards = page.locator("figure", has_text="Wand et al. 2021")
    assert standards.locator("tbody tr").count() >= 22
    assert "Too few" not in standards.inner_text()
    assert busy.table("discovery/power.tsv")["odds_ratio"].max() < 20


def test_every_table_searches_and_sorts(page):
    assert page.locator("table").count() == page.get_by_role("searchbox").count() > 10
    hits = page.locator(".searchable", has_text="Every finding")
    hits.get_by_role("searchbox").fill("  RS429358  apoe ")
    assert hits.locator("tbody tr:visible").count() == 1
    hits.get_by_role("searchbox").fill("")
    column = hits.locator("th").all_inner_texts().index("Odds ratio (95% interval)") + 1
    hits.get_by_role("button", name="Odds ratio (95% interval)").click()
    ratios = [
        float(text.split()[0]) for text in hits.locator(f"td:nth-child({column})").all_inner_texts()
    ]
    assert ratios == sorted(ratios)


def test_a_phone_shows_figures_at_their_size_and_never_scrolls_the_page_sideways(page):
    assert page.evaluate("document.documentElement.scrollWidth") <= 375
    assert min(page.locator("img").evaluate_all("all => all.map(image => image.width)")) > 800


def test_print_cuts_nothing_off(page):
    page.emulate_media(media="print")
    page.set_viewport_size({"width": 700, "height": 1000})  # A4, upright, less its margins
    hidden = (
        "box => Math.max(box.scrollWidth - box.clientWidth, box.scrollHeight - box.clientHeight)"
    )
    assert max(page.locator(".scroll, .pan").evaluate_all(f"all => all.map({hidden})")) <= 1


def test_labels_sort_as_people_count():
    labels = ["site19", "20", "site2", "2", "19", "-3", "over 7", "7 or less"]
    expected = ["-3", "2", "7 or less", "19", "20", "over 7", "site2", "site19"]
    assert pd.Series(0, labels).sort_index(key=natural_order).index.tolist() == expected
