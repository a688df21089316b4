"""The figure of `top_sweep`."""

import numpy as np
import pandas as pd

from snplearn.pages.page import Page
from snplearn.pages.style import legend, log_scale


def draw(page: Page, table: pd.DataFrame, source: str) -> None:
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
