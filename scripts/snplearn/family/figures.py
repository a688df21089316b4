"""The figures of family risk."""

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import PercentFormatter

from snplearn.family.risk import AGES, CHANCES, CURVES
from snplearn.pages.style import CASE, CONTROL, GREY


def draw_curves(axis: Axes, risk: pd.DataFrame) -> None:
    for (name, label), shade, line in zip(
        CURVES.items(), ("#555", CONTROL, CASE), (":", "-", "--"), strict=True
    ):
        axis.plot(risk["age"], risk[name], line, color=shade, lw=2, label=label)
    axis.set(xlabel="Age", ylabel="Risk of onset by that age", xlim=AGES[[0, -1]], ylim=(0, None))
    axis.set_title("Not a clinical test", loc="right", color="#555")
    axis.yaxis.set_major_formatter(PercentFormatter(1))
    axis.legend(loc="upper left")


def draw_genotypes(axis: Axes, by_onset: pd.DataFrame) -> None:
    for name, label in zip(CHANCES, ("No e4", "One copy", "Two copies"), strict=True):
        axis.plot(by_onset["age"], by_onset[name], lw=2, label=label)
    axis.set(
        xlabel="A relative's age at onset", ylabel="Chance of that relative's genotype", ylim=(0, 1)
    )
    axis.yaxis.set_major_formatter(PercentFormatter(1))
    axis.legend()


def draw_validation(axes: list[Axes], people: pd.DataFrame, calibration: pd.DataFrame) -> None:
    risks, cases = axes
    groups = [people.loc[people["affected"] == status, "risk_at_own_age"] for status in (0, 1)]
    risks.boxplot(
        groups, tick_labels=["Unaffected", "Affected"], whis=(5, 95), showfliers=False, widths=0.5
    )
    risks.set(ylabel="Predicted risk at own age")
    risks.yaxis.set_major_formatter(PercentFormatter(1))
    cases.axline((0, 0), slope=1, ls="--", color=GREY, lw=1)
    cases.errorbar(
        calibration["expected"],
        calibration["observed"],
        2 * calibration["expected"] ** 0.5,
        fmt="o",
    )
    cases.set(xlabel="Expected cases, by group of predicted risk", ylabel="Observed cases")
