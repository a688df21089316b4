"""A quantitative trait against its predictions."""

import numpy as np
import pandas as pd

from snplearn.pages.page import Page
from snplearn.pages.style import CASE, CONTROL, GREY, boxes
from snplearn.pages.wording import FEWEST_NAMED
from snplearn.report.results import Results

BINS = 10
QUANTILES = {f"q{percent:02d}": percent / 100 for percent in (5, 25, 50, 75, 95)}


def draw_values(page: Page, results: Results) -> None:
    _against_predictions(page, results)
    _by_apoe(page, results)


def _against_predictions(page: Page, results: Results) -> None:
    predictions = results["predictions"]
    people = (
        predictions[predictions["snp_set"] == results.main_set]
        .groupby(["model", "sample"])[["score", "value"]]
        .mean()
    )
    models = [
        results.best_model,
        *(model for model in results.models if model != results.best_model),
    ]
    caption = (
        "Observed against predicted, in test people. Shading counts people, less the outer 1% "
        "at each end. Points are the means of "
        "equal groups, with 95% intervals. On the dashed line, a prediction can be taken at face value."
    )
    with page.figure(
        "predicted_observed", caption, "predictions.tsv.gz", len(models), sharey=True
    ) as axes:
        for axis, model in zip(axes, models, strict=True):
            own = people.loc[model]
            inner = own[own["value"].between(*own["value"].quantile([0.01, 0.99]))]
            axis.hexbin(
                inner["score"], inner["value"], gridsize=22, cmap="Blues", mincnt=1, lw=0, vmin=-1
            )
            groups = own.groupby(
                np.ceil(
                    own["score"].rank(pct=True) * np.clip(len(own) // (4 * FEWEST_NAMED), 1, BINS)
                )
            )
            means = groups.mean()[groups.size() >= FEWEST_NAMED]
            axis.errorbar(
                means["score"],
                means["value"],
                1.96 * groups["value"].sem()[means.index],
                fmt="o",
                ms=3,
                color=CASE,
            )
            axis.axline((own["score"].mean(),) * 2, slope=1, ls="--", color=GREY, lw=1)
            axis.set(title=model, xlabel="Predicted", ylabel="Observed")


def _by_apoe(page: Page, results: Results) -> None:
    label, genotypes = results.apoe_groups
    groups = results.participants.samples["value"].groupby(genotypes)
    if groups.ngroups < 2:
        return
    table = pd.DataFrame({name: groups.quantile(share) for name, share in QUANTILES.items()})
    caption = (
        "The trait by APOE in all people, unadjusted. Boxes hold the middle half of people and "
        "lines 90%."
    )
    with page.figure("trait_by_apoe", caption, results.source("sample_qc")) as (axis,):
        boxes(axis, table, range(len(table)), CONTROL)
        axis.set_xticks(
            range(len(table)), [f"{name}\n{size:,} people" for name, size in groups.size().items()]
        )
        axis.set(xlabel=label, ylabel="Value")
