"""Who stays free of the event, by score and by APOE."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from snplearn.pages.page import Page
from snplearn.pages.style import PALETTE, legend
from snplearn.pages.wording import FEWEST_NAMED
from snplearn.report.results import Results
from snplearn.stats.cox import kaplan_meier
from snplearn.traits.participants import trait_of
from snplearn.traits.time_to_event import TimeToEvent

POINTS = 100
QUARTERS = ["lowest quarter", "second", "third", "highest quarter"]
_CURVES = (
    f"Kaplan-Meier curves, unadjusted, drawn where at least {FEWEST_NAMED} people are at risk."
)
_RECRUITED = (
    " Where people were recruited for having the event, the curves can be compared, but are not "
    "the population's."
)


def draw_survival(page: Page, results: Results) -> None:
    samples = results.participants.samples
    predictions = results["predictions"]
    model = results.best_model
    tested = predictions[
        (predictions["model"] == model) & (predictions["snp_set"] == results.main_set)
    ]
    rank = tested.groupby("sample")["score"].mean().rank(pct=True)
    quarters = pd.cut(samples["sample"].map(rank), np.linspace(0, 1, 5), labels=QUARTERS)
    caption = (
        f"Test people by the score of {model}. The further the curves part, the better it is. "
        f"{_CURVES}{_RECRUITED}"
    )
    with page.figure("survival_by_score", caption, "predictions.tsv.gz", height=3.4) as (axis,):
        _draw(axis, samples, quarters)

    label, genotypes = results.apoe_groups
    if genotypes.nunique() > 1:
        caption = f"All people by {label.replace('Copies', 'copies')}. {_CURVES}"
        with page.figure("survival_by_apoe", caption, results.source("sample_qc"), height=3.4) as (
            axis,
        ):
            _draw(axis, samples, genotypes)


def _draw(axis: Axes, samples: pd.DataFrame, groups: pd.Series) -> None:
    times = np.linspace(samples["time"].min(), samples["time"].max(), POINTS)
    for (name, people), shade in zip(samples.groupby(groups), PALETTE, strict=False):
        trait = trait_of(people)
        assert isinstance(trait, TimeToEvent)
        free, at_risk = kaplan_meier(trait.entry, trait.time, trait.affected, times)
        axis.step(
            times,
            np.where(at_risk >= FEWEST_NAMED, free, np.nan),
            where="post",
            color=shade,
            label=f"{name} ({len(people):,})",
        )
    axis.set(
        xlabel="Age, or other time to the event",
        ylabel="Share free of the event",
        ylim=(None, 1.005),
    )
    axis.set_ylim(bottom=max(axis.get_ylim()[0], 0))
    legend(axis)
