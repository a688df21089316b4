"""Genes, by their rare variants."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba_array
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator
from scipy.special import bdtrc

from snplearn.annotation.settings import ANY_VARIANT, LOF, MISSENSE
from snplearn.association.facts import GeneFacts
from snplearn.association.multiplicity import ALPHA, SHARES
from snplearn.association.set_tests import FEWEST_CARRIERS, TESTS
from snplearn.pages.page import Page
from snplearn.pages.style import CASE, CONTROL, GREY, PALETTE, qq_plot, short
from snplearn.pages.wording import capital, first_of, listed
from snplearn.report.results import Results

MOST_DRAWN = 60
PER_FIGURE = 12
RUNNERS_UP = 5
_CLASSES = {LOF: ("Loss of function", CASE), MISSENSE: ("Missense", CONTROL)}
_OTHER = ("Other or unknown", PALETTE[2])


def confirmed_genes(results: Results) -> list[str] | None:
    if "gene_results" not in results:
        return None
    genes = results["gene_results"]
    return list(genes.loc[genes["confirmed"], "gene"])


def describe_genes(page: Page, results: Results) -> None:
    page.section("Which genes do rare variants point to?")
    if "gene_results" not in results:
        page.absent(
            "For sequenced people, supply `annotation.consequences` and leave `gene_tests` enabled, to "
            "test each gene's rare variants together. results/check.txt has the command that makes that file."
        )
        return
    genes, facts = results["gene_results"], results.gene_facts
    if genes.empty:
        page.say(f"No gene has {FEWEST_CARRIERS} carriers of rare variants, so none was tested.")
        return
    confirmed, threshold = genes[genes["confirmed"]], ALPHA * SHARES["gene"] / len(genes)
    page.findings.append(
        f"Genes confirmed by their rare variants: {first_of(list(confirmed['gene']))}."
        if len(confirmed)
        else f"No gene is confirmed by its rare variants, of {len(genes):,} tested."
    )
    page.say(
        f"{len(genes):,} genes were tested in {results.tested_people:,} people, {results.test_adjustment}. "
        "A gene's p combines its burden, SKAT and ACAT-V tests over its masks, and confirms it "
        f"under {threshold:.2g}."
    )
    if not facts.by_consequence:
        page.absent(
            "With only a GTF, a gene's set is all its rare variants. That is weaker, as most do nothing, and "
            "there is no control. Supply `annotation.consequences`; results/check.txt has the command."
        )
    _controls(page, genes, facts, threshold)
    _overview(page, results, genes, threshold)
    _table(page, results, genes.head(len(confirmed) + RUNNERS_UP))
    if len(riders := genes[~genes["confirmed"] & (genes["p_alone"] <= threshold)]):
        page.say(
            f"{listed(riders['gene'].tolist())} would pass, but for the common findings nearby."
        )
    for first in range(0, min(len(confirmed), MOST_DRAWN), PER_FIGURE):
        _along_genes(
            page, results, confirmed["gene"][first : first + PER_FIGURE], first // PER_FIGURE
        )


def _controls(page: Page, genes: pd.DataFrame, facts: GeneFacts, threshold: float) -> None:
    if facts.drifts:
        page.cautions.append(
            "Rare synonymous variants follow the trait throughout the genome, as when groups were sequenced "
            "differently. Gene tests allow for the average excess, but not for one that differs by gene."
        )
    p = genes["p_synonymous"].dropna()
    low = int((p < 0.01).sum())
    if low > 0.02 * len(p) and bdtrc(low - 1, len(p), 0.01) < 1e-6:
        page.cautions.append(
            f"The synonymous control is inflated: {low / len(p):.1%} of genes have p < 0.01. Name the "
            "sequencing batch in `phenotypes.cohort` before you trust a gene."
        )
    if len(doubted := genes[genes["confirmed"] & (genes["p_synonymous"] < np.sqrt(threshold))]):
        page.cautions.append(
            f"Synonymous variants follow the trait too in {listed(doubted['gene'].tolist())}. That may be "
            "a shared haplotype, or a fault in the calls there."
        )


def _overview(page: Page, results: Results, genes: pd.DataFrame, threshold: float) -> None:
    caption = (
        "Left: each gene's evidence along the genome, with the threshold dotted. Right: the same p-values "
        "against chance"
        + ", beside those of the genes' synonymous variants, which should keep to the diagonal"
        * bool(genes["p_synonymous"].count())
        + "."
    )
    layout = {"height": 3.6, "width_ratios": [3, 1.2]}
    with page.figure("genes", caption, results.source("gene_results"), 2, **layout) as (along, qq):
        places, evidence = (
            results.genome.places_of(genes["variant"]),
            -np.log10(genes["p"].to_numpy()),
        )
        found = genes["confirmed"].to_numpy()
        results.genome.draw(along, places, evidence, size=8)
        results.genome.label(
            along,
            places[found],
            evidence[found],
            [short(name, 16) for name in genes["gene"][found]],
        )
        along.axhline(-np.log10(threshold), ls=":", color=GREY, lw=1)
        along.set(ylabel="-log10 p")
        qq_plot(qq, evidence, CONTROL, "Tested")
        if genes["p_synonymous"].notna().any():
            qq_plot(qq, -np.log10(genes["p_synonymous"].to_numpy()), CASE, "Synonymous")
            qq.legend(loc="upper left", markerscale=3)


def _table(page: Page, results: Results, genes: pd.DataFrame) -> None:
    effect, label = results.kind.effect, results.kind.effect_label
    digits = ".2f" if results.kind.no_effect else ".3g"
    shown = genes.assign(
        best=genes["mask"] + genes["max_maf"].map(lambda limit: f" under {100 * limit:g}%"),
        test=genes["test"].map(TESTS),
        effect=[
            f"{middle:{digits}} ({low:{digits}} to {high:{digits}})"
            for middle, low, high in genes[[effect, f"{effect}_low", f"{effect}_high"]].to_numpy()
        ],
    )
    groups = {
        name: capital(name.removeprefix("carriers_"))
        for name in genes
        if name.startswith("carriers_")
    }
    names = {
        "gene": "Gene",
        "confirmed": "Confirmed",
        "p": "p",
        "best": "Best mask",
        "test": "Best test",
        "variants": "Variants",
        "carriers": "Carriers",
        **groups,
        "effect": f"{capital(label)} (95% interval)",
        "p_synonymous": "Synonymous p",
        "given": "Tested beside",
    }
    caption = (
        f"The confirmed genes, and the next best. The counts and the {label}, per rare allele, are of the "
        "best mask. The effect tends to be too large near the threshold, and says little where SKAT or "
        "ACAT-V is best, as the variants then differ in theirs."
    )
    page.table(shown, caption, results.source("gene_results"), names)


def _along_genes(page: Page, results: Results, genes: pd.Series[str], number: int) -> None:
    table = results["gene_variants"]
    above, below = (name for name in table if name.startswith("carriers_"))
    sides = [name.removeprefix("carriers_") for name in (above, below)]
    if len(results.trait.groups) == 1:
        sides = [f"people {side}" for side in results.kind.high_and_low]
    high = results.trait.is_high if len(results.trait.groups) == 1 else results.trait.affected
    caption = (
        f"The rare variants of confirmed genes. Each one's carriers are drawn upward for {sides[0]} and "
        f"downward for {sides[1]}, who are {1 - high.mean():.0%} of the study. Pale ones are "
        "not in the gene's best mask."
    )
    name = "gene_variants" + f"_{number + 1}" * bool(number)
    with page.figure(
        name, caption, results.source("gene_variants"), len(genes), height=2.1
    ) as axes:
        for axis, gene in zip(axes, genes, strict=True):
            _along_gene(axis, table[table["gene"] == gene], above, below)
            axis.set_title(short(gene))
        for axis in axes[::3]:
            axis.set_ylabel("Carriers")
        kinds = dict(
            _CLASSES.get(each, _OTHER)
            for each in sorted(set(table["consequence"].fillna(ANY_VARIANT)))
        )
        marks = [Line2D([], [], marker="o", ls="", color=colour) for colour in kinds.values()]
        axes[0].figure.legend(marks, kinds, loc="outside upper center", ncols=len(kinds))


def _along_gene(axis: Axes, variants: pd.DataFrame, above: str, below: str) -> None:
    kilobases = (variants["pos"] - variants["pos"].min()) / 1e3
    colours = to_rgba_array([_CLASSES.get(each, _OTHER)[1] for each in variants["consequence"]])
    colours[:, 3] = np.where(variants["in_best_mask"], 1, 0.25)
    axis.vlines(kilobases, -variants[below], variants[above], colors=colours.tolist(), lw=0.6)
    for heights in (variants[above], -variants[below]):
        axis.scatter(kilobases, heights, 9 * (heights != 0), colours, lw=0)
    axis.axhline(0, color="black", lw=0.8)
    axis.yaxis.set_major_locator(MaxNLocator(5, integer=True))
    axis.yaxis.set_major_formatter(lambda value, _: f"{abs(value):g}")
    chrom = variants["variant"].iloc[0].rsplit(":", 3)[0]
    axis.set_xlabel(f"kb from {short(chrom, 12)}:{variants['pos'].min():,}", fontsize=8)
