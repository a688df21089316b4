"""The figure of `learning_curve`."""

import pandas as pd

from snplearn.pages.page import Page
from snplearn.pages.style import GREY


def draw(page: Page, table: pd.DataFrame, source: str) -> None:
    caption = (
        "Test results of mlp by training size, with variants chosen afresh at each. A curve that "
        "is still rising means that more people would help."
    )
    means = table.groupby("share").mean()
    with page.figure("learning_curve", caption, source, 2, height=2.6) as axes:
        for axis, column, label in zip(
            axes, ("auc_adjusted", "accuracy"), ("Adjusted AUC", "Accuracy"), strict=True
        ):
            axis.plot(table["training_people"], table[column], ".", color=GREY)
            axis.plot(means["training_people"], means[column], "o-")
            axis.set(xlabel="Training people", ylabel=label)
