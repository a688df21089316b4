"""The figure of `top_sweep`."""

import numpy as np
import pandas as pd

from snplearn.pages.page import Page
from snplearn.pages.style import legend, log_scale
from snplearn.pages.wording import counted
from snplearn.traits.kinds import kind_in


def draw(page: Page, table: pd.DataFrame, source: str) -> None:
    means = table.groupby(["model", "top"], sort=False, as_index=False).mean()
    kind = kind_in(table)
    panels = {kind.headline: f"Adjusted {kind.measure_label}"}
    panels |= {"balanced_accuracy": "Balanced accuracy"} if kind.has_cases else {}
    caption = (
        "Test results by the number of best-ranked variants, which are chosen within each split. "
        f"They are means over the first {counted(table['split'].nunique(), 'split')} "
        "(`top_sweep.splits`), so "
        "they can differ from the summary's, which are over all. "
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
    chosen = table.loc[
        table.fillna(0)
        .groupby(["model", "split"], sort=False)[f"validation_{kind.measure}"]
        .idxmax()
    ]
    summary = (
        chosen.groupby("model", sort=False, as_index=False)
        .mean()
        .assign(top=lambda t: np.rint(t["top"]).astype(int))
    )
    names = {"model": "Model", "top": "Mean size", **panels} | (
        {"accuracy": "Accuracy"} if kind.has_cases else {}
    )
    page.table(
        summary,
        "Test results at the size that each split's validation people chose.",
        source,
        names,
    )
