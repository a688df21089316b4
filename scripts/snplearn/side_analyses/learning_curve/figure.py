"""The figure of `learning_curve`."""

import pandas as pd

from snplearn.pages.page import Page
from snplearn.pages.style import GREY
from snplearn.pages.wording import counted
from snplearn.traits.kinds import kind_in


def draw(page: Page, table: pd.DataFrame, source: str) -> None:
    caption = (
        "Test results of mlp by training size, with variants chosen afresh at each. A curve that "
        "is still rising means that more people would help. "
        f"It is the mean of {counted(table['split'].nunique(), 'split')}, whose own results are grey."
    )
    means, kind = table.groupby("share").mean(), kind_in(table)
    panels = {kind.headline: f"Adjusted {kind.measure_label}"} | (
        {"accuracy": "Accuracy"} if kind.has_cases else {}
    )
    with page.figure("learning_curve", caption, source, len(panels), height=2.6) as axes:
        for axis, (column, label) in zip(axes, panels.items(), strict=True):
            axis.plot(table["training_people"], table[column], ".", color=GREY)
            axis.plot(means["training_people"], means[column], "o-")
            axis.set(xlabel="Training people", ylabel=label)
