"""How well the models tell cases from controls."""

import numpy as np
import pandas as pd

from snplearn.core.arrays import Floats
from snplearn.pages.page import Page
from snplearn.pages.style import CASE, CONTROL, GREY, legend
from snplearn.report.results import Results
from snplearn.stats.roc import counts_above, roc_curve

LEAST_RECALL = 0.03  # below it, precision rests on a handful of people
_GRID = np.linspace(0, 1, 201)

_OTHER_AXIS = {
    "roc": "the false-positive rate that of controls. A curve can start above 0, where a case "
    "meets only like controls, "
    "and may outscore them all.",
    "precision_recall": "precision the share of those above it who are cases.",
}


def _mean_curves(test: pd.DataFrame) -> tuple[Floats, Floats]:
    """Over splits: sensitivity by false-positive rate, and precision by sensitivity."""
    roc, precision = [], []
    for _, split in test.groupby("split"):
        is_case, score = split["status"].to_numpy() == 1, split["score"].to_numpy()
        roc.append(roc_curve(score, is_case, split["stratum"].to_numpy(), _GRID))
        _, cases, controls = counts_above(score, is_case)
        recall = cases / cases[-1]
        precision.append(
            (cases / (cases + controls))[np.searchsorted(recall, _GRID.clip(LEAST_RECALL))]
        )
    return np.mean(roc, axis=0), np.mean(precision, axis=0)


def draw_curves(page: Page, results: Results) -> None:
    predictions = results["predictions"]
    lines, sets = page.lines_of(results.models, results.best_model), results.snp_sets
    curves = {key: _mean_curves(test) for key, test in predictions.groupby(["snp_set", "model"])}
    share = predictions["status"].mean()
    figures = [
        ("roc", "Adjusted ROC curves", "False-positive rate", "Sensitivity", [0, 1]),
        (
            "precision_recall",
            "Raw precision-recall curves",
            "Sensitivity",
            "Precision",
            [share, share],
        ),
    ]
    for index, (name, title, x, y, chance) in enumerate(figures):
        caption = (
            f"{title}, one panel per SNP set. The further a curve lies "
            "above the dashed line of chance, the better the model. Sensitivity is the share of cases above "
            f"a threshold, and {_OTHER_AXIS[name]}"
        )
        with page.figure(name, caption, "predictions.tsv.gz", len(sets), height=3.3) as axes:
            for axis, snp_set in zip(axes, sets, strict=True):
                axis.plot([0, 1], chance, "--", color=GREY, lw=1)
                for model, style in lines.items():
                    axis.plot(_GRID, curves[snp_set, model][index], **style)
                axis.set(title=snp_set, xlabel=x, ylabel=y, xlim=(0, 1), ylim=(0, 1.01), aspect=1)
            legend(axes[0])


def draw_scores(page: Page, results: Results) -> None:
    predictions, model = results["predictions"], results.best_model
    panels = [(model, snp_set) for snp_set in results.config.snp_sets]
    panels += [(other, results.main_set) for other in results.models if other != model]
    means = predictions.groupby(["model", "snp_set", "sample"])[["status", "probability"]].mean()
    caption = (
        "Each person's classifier value (probability less 0.5), averaged over the splits in which "
        "they were tested. The less the two groups overlap, the better the model."
    )
    with page.figure("scores", caption, "predictions.tsv.gz", len(panels), height=2.2) as axes:
        for axis, panel in zip(axes, panels, strict=True):
            people = means.loc[panel]
            for status, name, shade in ((0, "controls", CONTROL), (1, "cases", CASE)):
                values = people.loc[people["status"] == status, "probability"] - 0.5
                axis.hist(
                    values,
                    40,
                    range=(-0.5, 0.5),
                    histtype="stepfilled",
                    color=shade,
                    alpha=0.55,
                    label=name,
                )
            axis.set(title=", ".join(panel), xlabel="Classifier value", ylabel="People")
        legend(axes[0])
