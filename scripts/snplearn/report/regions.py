"""Locus plots."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import PathCollection

from snplearn.pages.page import Page
from snplearn.pages.style import CONTROL, PALETTE, short
from snplearn.pages.wording import capital, counted, some_of
from snplearn.report.results import Results

MOST_DRAWN = 30
GENE_ROWS = 4
LABEL_SHARE = 0.019  # of a panel's width, per letter


def locus_figures(results: Results) -> dict[str, str]:
    """The name of each locus's figure."""
    loci = results["regions"]["locus"].unique()[:MOST_DRAWN]
    return {locus: f"locus_{number}" for number, locus in enumerate(loci, 1)}


def describe_regions(page: Page, results: Results) -> None:
    page.heading("Each locus, close up")
    figures, found = locus_figures(results), _found(results)
    others = {name: each.track for name, each in results.explainers.items() if each.track}
    page.say(
        "Each point is a variant. Its colour is its squared correlation (r²) with the lead variant, which is "
        "the diamond. Rings mark each signal's 95% credible set: the "
        "fewest variants that hold its cause with that chance, if the cause was genotyped."
        + "".join(
            f" Beside the GWAS stands the {track} of {name}, which ranks regions and is no test."
            for name, track in others.items()
        )
        + some_of(len(figures), len(found), "strongest loci")
    )
    tracks = {
        f"{name}_neg_log10_p": capital(track) for name, track in ({"gwas": "GWAS"} | others).items()
    }
    drawn = results["regions"][results["regions"]["locus"].isin(figures)]
    for locus, table in drawn.groupby("locus", sort=False):
        panels = {
            column: name
            for column, name in tracks.items()
            if column in table and table[column].notna().any()
        }
        if not panels:
            continue
        table = table.sort_values("r2")
        chrom, start, end = table.iloc[0][["chrom", "start", "end"]]
        rows = 2 if "genes" in results else 1
        with page.figure(
            figures[str(locus)],
            _caption(found.get(str(locus)), table),
            results.source("regions"),
            rows * len(panels),
            columns=len(panels),
            height=2.8 / rows,
            sharex=True,
            height_ratios=[5, 2][:rows],
        ) as axes:
            for axis, (column, name) in zip(axes, panels.items(), strict=False):
                points = _draw_variants(axis, table, column)
                axis.set(
                    title=name,
                    ylabel="-log10 p",
                    xlim=(start / 1e6, end / 1e6),
                    ylim=(0, 1.1 * table[column].max() + 0.1),
                )
            axes[0].figure.colorbar(points, ax=axes, label="r²", aspect=30)
            for axis in axes[len(panels) :]:
                genes = results["genes"]
                _draw_genes(
                    axis,
                    genes[
                        (genes["chrom"] == chrom)
                        & (genes["end"] >= start)
                        & (genes["start"] <= end)
                    ],
                    start,
                    end,
                )
            for axis in axes[-len(panels) :]:
                axis.set(xlabel=f"Chromosome {short(chrom)} (Mb)")
                axis.ticklabel_format(axis="x", useOffset=False)


def _found(results: Results) -> dict[str, str]:
    """Each confirmed locus's name and how it was found, in words."""
    words: dict[str, str] = {}
    for row in results.findings.sort_values("partner", key=pd.notna, kind="stable").itertuples():
        unseen = " The GWAS's additive test need not show it." * (row.evidence != "additive")
        for locus, name in ((row.locus, row.own_name), (row.partner_locus, row.partner_name)):
            if pd.notna(locus):
                words.setdefault(
                    str(locus), f"{name}, confirmed by the {row.evidence} test.{unseen}"
                )
    return words


def _caption(found: str | None, table: pd.DataFrame) -> str:
    sentences = [found or f"Around {short(table['lead'].iloc[0], 40)}, which is not confirmed."]
    for signal, members in table.groupby("signal"):
        best = members.sort_values(["pip", "pos"], ascending=[False, True]).iloc[0]
        name = best["variant"] if best["id"] == "." else best["id"]
        sentences.append(
            f"Signal {signal:.0f} has {counted(len(members), 'variant')} in its set, and {short(name, 40)} "
            f"is the cause with a chance of {best['pip']:.0%}."
        )
    return " ".join(sentences)


def _draw_variants(axis: Axes, table: pd.DataFrame, column: str) -> PathCollection:
    lead = table[table["variant"] == table["lead"]]
    axis.plot(lead["pos"] / 1e6, lead[column], "D", ms=8, mfc="none", color="black")
    for signal, members in table.groupby("signal"):
        colour = PALETTE[int(members["signal"].iloc[0]) % len(PALETTE)]
        x, y, label = members["pos"] / 1e6, members[column], f"Signal {signal:.0f}"
        axis.plot(x, y, "o", ms=11, mfc="none", color=colour, label=label)
    if table["signal"].nunique() > 1:
        axis.legend()
    return axis.scatter(
        table["pos"] / 1e6,
        table[column],
        18,
        table["r2"],
        vmin=0,
        vmax=1,
        edgecolors="#555",
        lw=0.3,
        rasterized=True,
    )


def _draw_genes(axis: Axes, genes: pd.DataFrame, start: int, end: int) -> None:
    """Each gene takes the first row with room for its name. With none, it goes unnamed."""
    free = np.full(GENE_ROWS, -np.inf)
    for gene, first, last in genes[["gene", "start", "end"]].itertuples(index=False):
        first, last, name = max(first, start), min(last, end), short(gene, 12)
        middle, reach = (first + last) / 2, LABEL_SHARE * (end - start) * (len(name) + 1) / 2
        row = int(np.argmax(free < min(first, middle - reach)))
        axis.plot([first / 1e6, last / 1e6], [-row] * 2, color=CONTROL, lw=2, solid_capstyle="butt")
        if free[row] < min(first, middle - reach):
            axis.text(
                middle / 1e6,
                0.25 - row,
                name,
                ha="center",
                fontsize=7,
                style="italic",
                clip_on=True,
            )
            free[row] = max(last, middle + reach)
    axis.set(yticks=[], ylim=(0.6 - GENE_ROWS, 1), ylabel="Genes")
