"""The figure of new people's risk by age."""

from pathlib import Path

import pandas as pd
from matplotlib.ticker import PercentFormatter

from snplearn.core.arrays import evenly
from snplearn.pages.style import CONTROL, saved_figure, short
from snplearn.predict.overlap import KEYS

MOST_NAMED, MOST_DRAWN = 8, 150


def draw_risk_by_age(table: pd.DataFrame, stem: Path) -> None:
    """A panel for each model of the first SNP set, and a line for each person."""
    panels = list(table[table["snp_set"].isin(table["snp_set"].head(1))].groupby(KEYS, sort=False))
    with saved_figure(stem, max(len(panels), 1), sharey=True) as axes:
        if not panels:
            axes[0].set_axis_off()
            axes[0].set_title(
                "There is no risk by age: it needs a disease, and the ages of people who are well."
            )
        for axis, ((model, _), rows) in zip(axes, panels, strict=False):
            curves = rows.pivot(index="age", columns="sample", values="risk")
            shown = curves.iloc[:, evenly(curves.shape[1], MOST_DRAWN)]
            if curves.shape[1] <= MOST_NAMED:
                for sample, curve in curves.items():
                    axis.plot(curve, marker=".", label=short(sample, 16))
            else:
                axis.plot(shown, color=CONTROL, lw=0.6, alpha=0.35)[0].set_label(
                    f"Each of {shown.shape[1]:,} people"
                )
            axis.plot(
                rows.groupby("age")["population"].mean(),
                "k--",
                label="Anyone of their ages and sexes",
            )
            axis.set(title=model, xlabel="Age", ylim=(0, 1))
            axis.yaxis.set_major_formatter(PercentFormatter(1))
        if panels:
            axes[0].set_ylabel(f"Risk of {short(table['disease'].iloc[0])} by that age")
            axes[0].legend(loc="upper left")
            axes[0].figure.suptitle(
                "For people who live to that age. Not a clinical test.", fontsize=9
            )
