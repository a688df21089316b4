"""Locus plots."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import PathCollection

from snplearn.pages.page import Page
from snplearn.pages.style import CONTROL, short
from snplearn.report.results import Results

GENE_ROWS = 4
LABEL_SHARE = 0.016  # of a panel's width, per letter


def describe_regions(page: Page, results: Results) -> None:
    page.heading("The leading loci, close up")
    tracks = {"gwas_neg_log10_p": "GWAS"} | {
        f"{name}_neg_log10_p": each.track for name, each in results.explainers.items() if each.track
    }
    for number, (lead, table) in enumerate(results["regions"].groupby("lead", sort=False), 1):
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
        status = (
            "confirmed"
            if results["hits"]["variant"].isin(table["variant"]).any()
            else "not confirmed"
        )
        caption = (
            f"Around {short(lead, 40)} (the diamond; this locus is {status}), by "
            f"{' and by '.join(panels.values())}. Colour is r² "
            "with it. A peak of light points is one signal; a high dark point may be a second."
        )
        with page.figure(
            f"locus_{number}",
            caption,
            results.source("regions"),
            rows * len(panels),
            columns=len(panels),
            height=3.2 / rows,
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


def _draw_variants(axis: Axes, table: pd.DataFrame, column: str) -> PathCollection:
    lead = table[table["variant"] == table["lead"]]
    axis.plot(lead["pos"] / 1e6, lead[column], "D", ms=8, mfc="none", color="black")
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
                fontsize=6,
                style="italic",
                clip_on=True,
            )
            free[row] = max(last, middle + reach)
    axis.set(yticks=[], ylim=(0.6 - GENE_ROWS, 1), ylabel="Genes")
