"""The side analyses that the config's `studies` asks for."""

import numpy as np
import pandas as pd

from snplearn.report.page import Page
from snplearn.report.results import Results
from snplearn.report.style import CASE, CONTROL, GREY, legend
from snplearn.report.swat import draw_top_sweep, draw_window_study


def describe_checks(page: Page, results: Results) -> None:
    page.section("Do the methods behave as they should?")
    for name, (title, draw, needs) in _STUDIES.items():
        if name not in results:
            continue
        page.heading(title)
        if results[name].empty:
            page.absent(f"This needs {needs}.")
        else:
            draw(page, results[name], results.source(name))
    if others := [name for name in _STUDIES if name not in results]:
        page.absent(f"Add any of these to `studies` for more checks: {', '.join(others)}.")


def _qq(page: Page, table: pd.DataFrame, source: str) -> None:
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


def _cohort_check(page: Page, table: pd.DataFrame, source: str) -> None:
    caption = (
        "How often a network names a test person's cohort from the classifier's variants. If it "
        "beats always guessing the largest cohort, those variants carry cohort."
    )
    means = table[["accuracy", "largest_cohort", "chance"]].mean()
    with page.figure("cohort_check", caption, source, height=1.7) as (axis,):
        axis.barh(["network", "largest cohort", "chance"], means, color=[CONTROL, GREY, GREY])
        axis.plot(table["accuracy"], np.zeros(len(table)), "|", color="black")
        axis.set(xlabel="Share of people named rightly", xlim=(0, 1), ylim=(2.6, -0.6))


def _learning_curve(page: Page, table: pd.DataFrame, source: str) -> None:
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


def _simulated_diseases(page: Page, table: pd.DataFrame, source: str) -> None:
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


_STUDIES = {
    "qq": ("Real against shuffled labels", _qq, "variants that vary"),
    "cohort_check": (
        "Can the cohort be guessed?",
        _cohort_check,
        "`phenotypes.cohort`, with two cohorts",
    ),
    "learning_curve": ("Would more people help?", _learning_curve, "training people"),
    "simulated_diseases": (
        "Made-up diseases",
        _simulated_diseases,
        "two chromosomes, and variants near the frequencies 0.147 and 0.076",
    ),
    "window_study": ("Which network, on how wide a window?", draw_window_study, "common variants"),
    "top_sweep": ("How many variants should a model use?", draw_top_sweep, "ranked variants"),
}
