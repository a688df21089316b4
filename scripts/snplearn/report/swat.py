"""SWAT's scan of the genome, and its two side analyses."""

import numpy as np
import pandas as pd

from snplearn.report.page import Page
from snplearn.report.results import Results
from snplearn.report.style import CASE, GREY, GREYS, colours, legend, log_scale

SHOWN = 10


def describe_swat(page: Page, results: Results) -> None:
    if "swat" not in results:
        page.absent(
            "Add swat to `scores` to scan the genome with a network on each run of variants."
        )
        return
    page.heading("SWAT")
    scores, fragments = results.first_set_of("swat"), results.first_set_of("swat_fragments")
    caption = (
        f"How well a small network on {results.config['swat']['window']} neighbouring variants "
        "predicts status. Grey points are all fragments; orange ones are variants' phenotype influence "
        "scores (PIS) in the best fragments. The height ranks regions. It is not a calibrated test."
    )
    with page.figure("swat", caption, results.source("swat")) as (axis,):
        for table, shades in ((fragments, GREYS), (scores, [CASE] * 2)):
            places = results.genome.places_of(table["variant"])
            results.genome.draw(axis, places, table["neg_log10_p"].to_numpy(), shades)
        axis.set(ylabel="-log10 p of the z-score")
    names = {
        "variant": "Variant",
        "id": "ID",
        "gene": "Gene",
        "pis": "PIS",
        "z": "z",
        "splits": "Splits",
    }
    page.table(
        scores.head(SHOWN),
        "The highest PIS. Neighbours share their windows, so it marks a region.",
        results.source("swat"),
        names,
    )


def draw_window_study(page: Page, table: pd.DataFrame, source: str) -> None:
    caption = (
        f"Four kinds of network on windows around {table['centre'].iloc[0]}. A good choice gains "
        "most in the least time. Accuracy at the dashed line is no better than naming the larger class."
    )
    panels = {"gain": "Gain in log-loss", "accuracy": "Accuracy", "seconds": "Seconds per network"}
    with page.figure("window_study", caption, source, len(panels), height=2.6) as axes:
        for axis, (column, label) in zip(axes, panels.items(), strict=True):
            for name, shade in colours(table["network"]).items():
                rows = table[table["network"] == name]
                axis.plot(rows["variants"], rows[column], "o-", ms=3, color=shade, label=name)
            axis.set(xlabel="Variants in the window", ylabel=label)
        axes[0].axhline(0, color=GREY, lw=1)
        axes[1].axhline(table["larger_class"].iloc[0], ls="--", color=GREY, lw=1)
        legend(axes[0])


def draw_top_sweep(page: Page, table: pd.DataFrame, source: str) -> None:
    means = table.groupby(["model", "top"], sort=False, as_index=False).mean()
    panels = {"auc_adjusted": "Adjusted AUC", "balanced_accuracy": "Balanced accuracy"}
    caption = (
        "Test results by the number of best-ranked variants, which are chosen within each split. "
        "A curve that falls is a model drowning in noise."
    ) + " The flat dashed line is APOE e4 alone." * bool((table["top"] == 0).any())
    with page.figure("top_sweep", caption, source, len(panels), height=2.8) as axes:
        for axis, (column, label) in zip(axes, panels.items(), strict=True):
            for name, rows in means.groupby("model", sort=False):
                if rows["top"].any():
                    axis.plot(
                        rows["top"],
                        rows[column],
                        "o-",
                        ms=3,
                        color=page.colour_of(name),
                        label=name,
                    )
                else:
                    axis.axhline(rows[column].item(), ls="--", color="black", lw=1, label=name)
            axis.set(xlabel="Variants", ylabel=label)
            log_scale(axis.xaxis)
        legend(axes[0])
    chosen = table.loc[table.groupby(["model", "split"], sort=False)["validation_auc"].idxmax()]
    summary = (
        chosen.groupby("model", sort=False, as_index=False)
        .mean()
        .assign(top=lambda t: np.rint(t["top"]).astype(int))
    )
    names = {"model": "Model", "top": "Mean size", **panels, "accuracy": "Accuracy"}
    page.table(
        summary,
        "Test results at the size that each split's validation people chose.",
        source,
        names,
    )
