"""The figure of `cohort_check`."""

import numpy as np
import pandas as pd

from snplearn.pages.page import Page
from snplearn.pages.style import CONTROL, GREY, legend


def draw(page: Page, table: pd.DataFrame, source: str) -> None:
    caption = (
        "How often a network names a test person's cohort from the classifier's variants. If it "
        "beats always guessing the largest cohort, those variants carry cohort."
    )
    means = table[["accuracy", "largest_cohort", "chance"]].mean()
    with page.figure("cohort_check", caption, source, height=1.7) as (axis,):
        axis.barh(["network", "largest cohort", "chance"], means, color=[CONTROL, GREY, GREY])
        axis.plot(table["accuracy"], np.zeros(len(table)), "|", color="black", label="each split")
        legend(axis)
        axis.set(xlabel="Share of people named rightly", xlim=(0, 1), ylim=(2.6, -0.6))
