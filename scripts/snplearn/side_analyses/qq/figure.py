"""The figure of `qq`."""

import pandas as pd

from snplearn.pages.page import Page
from snplearn.pages.style import GREY


def draw(page: Page, table: pd.DataFrame, source: str) -> None:
    caption = (
        "Fisher p-values in one training set against those with labels shuffled within cohorts. "
        "Points above the band at the right end are signal. Points above it all along mean "
        "confounding, or a great many small effects."
    )
    arms = list(table.groupby("arm", sort=False))
    with page.figure("qq", caption, source, len(arms)) as axes:
        for axis, (arm, rows) in zip(axes, arms, strict=True):
            axis.fill_between(
                rows["shuffled"],
                rows["shuffled_low"],
                rows["shuffled_high"],
                color=GREY,
                alpha=0.4,
                lw=0,
            )
            axis.plot(rows["shuffled"], rows["observed"], "o", ms=3)
            axis.set(title=arm, xlabel="-log10 p, shuffled", ylabel="-log10 p, observed")
