"""The figure of `simulated_diseases`."""

import numpy as np
import pandas as pd

from snplearn.pages.page import Page
from snplearn.pages.style import CASE, CONTROL, GREY, legend


def draw(page: Page, table: pd.DataFrame, source: str) -> None:
    caption = (
        f"{len(table):,} simulated diseases on the real genotypes, each caused by a risk and a "
        "protective variant. netSNP should give those the right signs. With their chromosome "
        "removed, inflation should be near 1, and burdens should no longer predict onset."
    )
    with page.figure("simulated_diseases", caption, source, 3, height=2.6) as (
        signs,
        inflation,
        onset,
    ):
        signs.plot(table["risk_dif"], table["protective_dif"], "o", ms=4)
        signs.axhline(0, color=GREY, lw=1)
        signs.axvline(0, color=GREY, lw=1)
        signs.set(xlabel="DIF of the risk variant", ylabel="DIF of the protective variant")
        inflation.plot(
            np.arange(len(table)) + 1, table["inflation"].sort_values(), "o", ms=4, color=CASE
        )
        inflation.axhline(1, ls="--", color=GREY, lw=1)
        inflation.set(xlabel="Diseases, in order", ylabel="Inflation", xticks=[], ylim=(0, None))
        for arm, shade in (("with", CONTROL), ("without", CASE)):
            p = table[f"onset_p_{arm}_chromosome"].dropna().sort_values()
            onset.plot(
                (np.arange(len(p)) + 0.5) / len(p),
                p,
                "o",
                ms=4,
                color=shade,
                label=f"{arm} the\nchromosome",
            )
        onset.plot([0, 1], [0, 1], "--", color=GREY, lw=1)
        onset.set(xlabel="p by chance", ylabel="p of burden on onset")
        legend(onset)
