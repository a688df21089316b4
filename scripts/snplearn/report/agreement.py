"""What each method nominates, and how far the methods agree."""

from typing import Any

import numpy as np
import pandas as pd

from snplearn.pages.page import Page
from snplearn.pages.style import CONTROL, GREY, GREYS, PALETTE, legend
from snplearn.pages.wording import some_of
from snplearn.report.results import Results

MOST_GROUPS = 24
SPLITS_DRAWN = 4
APOE_VARIANTS_SHOWN = 6


def describe_agreement(page: Page, results: Results) -> None:
    nominees = results.first_set_of("nominees")
    if nominees.empty:
        return
    page.heading("The methods side by side")
    reference = [
        each.name
        for each in results.config.others
        if each.spec.ranks and each.spec.ranks.is_reference
    ]
    singles = nominees[nominees["partner"].isna()]
    _manhattans(
        page,
        results,
        singles[(~singles["method"].isin(reference)) & (singles["split"] <= SPLITS_DRAWN)],
    )
    named = singles.assign(name=singles["gene"].astype("str").fillna(singles["locus"]))
    repeated = named.groupby(["method", "name"])["split"].transform("nunique") > 1
    for name, rows, when in (
        ("upset_one_split", named["split"] == 1, "in the first split"),
        ("upset_repeated", repeated, "in two or more splits"),
    ):
        if rows.any():
            _upset(page, name, named[rows], when, results.source("nominees"))
    names = {
        "method": "Method",
        "known_loci": "Known loci",
        "gwas_5e-8": "Training GWAS loci at 5e-8",
        "gwas_1e-5": "At 1e-5",
    }
    recovery = results.first_set_of("recovery")
    if recovery[list(names)[1:]].notna().any(axis=None):
        caption = "The share of each kind of locus that a method nominates, in an average split."
        page.table(recovery, caption, results.source("recovery"), names)
    _apoe_ranks(page, results, singles)


def _apoe_ranks(page: Page, results: Results, nominees: pd.DataFrame) -> None:
    ranks = nominees.assign(
        rank=nominees.groupby(["method", "split"])["importance"].rank(ascending=False, method="min")
    )
    ranks = ranks[ranks["locus"] == "APOE"]
    if ranks.empty:
        return
    labels = ranks["id"].astype("str").mask(ranks["id"] == ".").fillna(ranks["variant"])
    shown = labels.value_counts().index[:APOE_VARIANTS_SHOWN]
    table = (
        ranks.groupby([ranks["method"], labels], sort=False)["rank"]
        .median()
        .round()
        .astype("Int64")
        .unstack()[shown]
    )
    caption = (
        "Where each method ranks the APOE region's variants among its nominees, as a median over "
        "splits. A blank was never nominated."
    )
    page.table(
        table.astype("str").rename_axis(index="Method", columns=None).reset_index(),
        caption,
        results.source("nominees"),
    )


def _manhattans(page: Page, results: Results, nominees: pd.DataFrame) -> None:
    methods = list(nominees.groupby("method", sort=False))
    gwas = results["gwas"]["neg_log_10_p_value"]
    background = results.genome.visible(np.arange(len(gwas)), (gwas / gwas.max()).to_numpy())
    caption = (
        "Each method's nominees (the variants that it ranks highest) along the genome, "
        f"in up to {SPLITS_DRAWN} splits, over the GWAS in grey. Both "
        "are scaled so that the best is 1. A peak with no grey beneath is what an additive test misses."
    )
    with page.figure(
        "importance",
        caption,
        results.source("nominees"),
        len(methods),
        columns=2,
        height=1.5,
        sharey=True,
    ) as axes:
        for axis, (method, rows) in zip(axes, methods, strict=True):
            results.genome.draw(axis, *background, GREYS, size=3, most_names=16)
            for split, each in rows.groupby("split"):
                scaled = (each["importance"] / each["importance"].max()).to_numpy()
                results.genome.draw(
                    axis,
                    results.genome.places_of(each["variant"]),
                    scaled,
                    [PALETTE[split - 1]] * 2,
                    most_names=16,
                )
            axis.set(title=method, xlabel="", ylabel="Importance")
        for split in np.unique(nominees["split"]):
            axes[0].plot([], [], "o", ms=4, color=PALETTE[split - 1], label=f"split {split}")
        legend(axes[0])


def _upset(page: Page, name: str, nominees: pd.DataFrame, when: str, source: str) -> None:
    member = pd.crosstab(nominees["name"], nominees["method"]) > 0
    groups = member.value_counts().head(MOST_GROUPS)
    grid = groups.index.to_frame().to_numpy(bool)
    caption = (
        f"Genes, or loci, nominated {when}. Each bar counts those that exactly the methods marked "
        "below it share. Splits share people, so agreement is not replication."
    ) + some_of(len(groups), len(member.value_counts()), "largest groups")
    layout: dict[str, Any] = {
        "sharex": True,
        "height_ratios": [6, len(member.columns)],
        "height": 1 + 0.09 * len(member.columns),
    }
    with page.figure(name, caption, source, 2, columns=1, **layout) as (bars, dots):
        bars.bar_label(bars.bar(range(len(groups)), groups), fontsize=7)
        bars.set(ylabel="Count")
        group, method = np.indices(grid.shape).reshape(2, -1)
        dots.scatter(group, method, 28, np.where(grid.ravel(), CONTROL, GREYS[1]), zorder=2)
        marked = np.where(grid, method.reshape(grid.shape), np.nan)
        dots.vlines(
            range(len(grid)),
            np.nanmin(marked, axis=1),
            np.nanmax(marked, axis=1),
            color=GREY,
            zorder=1,
        )
        dots.set_yticks(range(len(member.columns)), member.columns)
        dots.set(xticks=[], ylim=(len(member.columns) - 0.5, -0.5))
