"""The figure of `window_study`."""

import pandas as pd

from snplearn.pages.page import Page
from snplearn.pages.style import GREY, colours, legend


def draw(page: Page, table: pd.DataFrame, source: str) -> None:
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
