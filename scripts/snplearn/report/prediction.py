"""How well status can be predicted."""

import numpy as np
import pandas as pd

from snplearn.annotation.settings import SnpSet
from snplearn.core.arrays import Floats
from snplearn.evaluation.metrics import Evaluation
from snplearn.genotypes.apoe import allele_count
from snplearn.pages.page import Page
from snplearn.pages.style import CASE, CONTROL, GREY, legend, short
from snplearn.pages.wording import FEWEST_NAMED, listed
from snplearn.report.results import Results
from snplearn.stats.roc import counts_above, roc_curve
from snplearn.traits.roles import TEST
from snplearn.traits.splits import relatives_across

CONFOUNDED_GAP = 0.03  # of raw over adjusted AUC
LEAST_RECALL = 0.03  # below it, precision rests on a handful of people
_WITHOUT_APOE = SnpSet(exclude=["apoe"])
_GRID = np.linspace(0, 1, 201)
_GROUPINGS = {"cohort": "Cohort", "sex": "Sex", "e4": "Copies of APOE e4"}


def describe_prediction(page: Page, results: Results) -> None:
    page.section("How well can status be predicted?")
    _headline(page, results)
    _auc(page, results)
    for note in results.config.notes:
        page.absent(note)
    _curves(page, results)
    _histograms(page, results)
    _groups(page, results)


def _headline(page: Page, results: Results) -> None:
    means, model = results.mean_metrics, results.best_model
    rows = means[means["model"] == model].set_index("snp_set")
    main = rows.loc[results.main_set]
    if np.isnan(main["auc_adjusted"]):
        page.findings.append(
            "Prediction cannot be judged: among the test people, no case and control are alike in "
            f"{listed(results.adjusted_for)}, so there is no adjusted AUC."
        )
        return
    interval = f"95% interval {main['auc_adjusted_low']:.3f} to {main['auc_adjusted_high']:.3f}"
    verdict = (
        "Genotypes predict status better than chance."
        if main["auc_adjusted_low"] > 0.5
        else "Genotypes do not predict status clearly better than chance."
    )
    which = "The best model on validation people" if len(results.models) > 1 else "The model"
    participants = results.participants
    page.findings.append(
        f"{verdict} {which}, {model}, has an adjusted AUC of {main['auc_adjusted']:.3f} "
        f"({interval}) in people that it never saw. 0.5 is chance and 1 is perfect. "
        + relatives_across(participants.samples, participants.relatives, participants.roles)
    )
    for name, snp_set in results.config.snp_sets.items():
        if (
            snp_set == _WITHOUT_APOE
            and name != results.main_set
            and results["variants"]["apoe_region"].any()
        ):
            page.findings.append(
                f"Without the APOE region its adjusted AUC is {rows.at[name, 'auc_adjusted']:.3f}."
            )
    _apoe_alone(page, results)
    if main["auc"] - main["auc_adjusted"] > CONFOUNDED_GAP:
        page.cautions.append(
            f"The raw AUC of {main['auc']:.3f} is well above the adjusted one: part of the score "
            f"follows {listed(results.adjusted_for)}. Quote the adjusted figure."
        )


def _apoe_alone(page: Page, results: Results) -> None:
    participants = results.participants
    copies = allele_count(participants.samples["apoe"], "e4")
    if copies.nunique() < 2:
        return
    score = copies.fillna(copies.mean()).to_numpy()
    tested = (participants.members(split, TEST) for split in participants.splits)
    alone = np.mean([Evaluation.among(participants, each).adjusted(score[each]) for each in tested])
    page.findings[-1] += f" The count of APOE e4 alone reaches {alone:.3f}."
    if _WITHOUT_APOE not in results.config.snp_sets.values():
        page.absent(
            "Add `no_apoe: {exclude: [apoe]}` to `snp_sets` to see how the models do without APOE."
        )


def _intervals(page: Page, results: Results) -> None:
    means, models = results.mean_metrics, results.models
    sets = results.snp_sets
    caption = (
        "Each model's adjusted AUC in test people, with its 95% interval. A line that crosses 0.5 "
        "may be chance, and models whose lines mostly overlap cannot be told apart."
    )
    with page.figure(
        "auc",
        caption,
        "metrics.tsv",
        len(sets),
        height=1 + 0.22 * len(models),
        sharex=True,
        sharey=True,
    ) as axes:
        for axis, snp_set in zip(axes, sets, strict=True):
            rows = means[means["snp_set"] == snp_set]
            shades = list(map(page.colour_of, rows["model"]))
            places = list(map(models.index, rows["model"]))
            axis.hlines(places, rows["auc_adjusted_low"], rows["auc_adjusted_high"], shades)
            axis.scatter(rows["auc_adjusted"], places, 30, shades)
            axis.set_yticks(range(len(models)), models)
            axis.axvline(0.5, ls="--", color=GREY, lw=1)
            axis.set(title=snp_set, xlabel="Adjusted AUC", ylim=(len(models) - 0.5, -0.5))


def _auc(page: Page, results: Results) -> None:
    means, splits = results.mean_metrics, results.split_count
    terms = results.adjusted_for
    adjusted = (
        f"The adjusted AUC compares a case only with controls of the same risk by {listed(terms)}. "
        f"With no variants, that risk has an AUC of {means['auc_covariates'].iloc[0]:.3f}."
        if terms
        else "There is nothing to adjust for, so the adjusted AUC is the raw one."
    )
    page.say(
        f"AUC is the chance that a case scores above a control. {adjusted} "
        f"Figures are means over {splits:,} split(s). "
        "Splits share people, so each interval is that of one split, averaged and not narrowed."
    )
    _intervals(page, results)
    names = {
        "snp_set": "SNP set",
        "model": "Model",
        "auc_adjusted": "Adjusted AUC",
        "auc_adjusted_low": "from",
        "auc_adjusted_high": "to",
        "auc": "Raw AUC",
        "accuracy": "Accuracy",
        "balanced_accuracy": "Balanced accuracy",
        "average_precision": "Average precision",
    }
    table = means.sort_values("snp_set", key=lambda s: pd.factorize(s)[0], kind="stable")
    page.table(
        table,
        "Results in test people. Accuracy flatters a model when one class is the larger.",
        "metrics.tsv",
        names,
        searchable=True,
    )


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


def _curves(page: Page, results: Results) -> None:
    predictions = results["predictions"]
    colour, sets = page.colours_of(results.models), results.snp_sets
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
            "above the dashed line of chance, the better the model."
        )
        with page.figure(name, caption, "predictions.tsv.gz", len(sets), height=3.3) as axes:
            for axis, snp_set in zip(axes, sets, strict=True):
                axis.plot([0, 1], chance, "--", color=GREY, lw=1)
                for model, shade in colour.items():
                    axis.plot(
                        _GRID, curves[snp_set, model][index], color=shade, lw=1.3, label=model
                    )
                axis.set(title=snp_set, xlabel=x, ylabel=y, xlim=(0, 1), ylim=(0, 1.01), aspect=1)
            legend(axes[0])


def _histograms(page: Page, results: Results) -> None:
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


def _groups(page: Page, results: Results) -> None:
    table, model = results["metrics_by_group"], results.best_model
    table = table[(table["model"] == model) & (table["snp_set"] == results.main_set)]
    table = table[table["cases"] + table["controls"] >= FEWEST_NAMED]
    means = table.groupby(["grouping", "group"], sort=False)[["auc", "auc_low", "auc_high"]].mean()
    means = means.dropna().groupby("grouping").head(40)
    if len(means) < 2:
        return
    caption = (
        f"Raw AUC of {model} within groups, with 95% intervals. A model that has learnt the disease "
        "works in each of them."
    ) + " Within one APOE e4 count, only the other variants can help." * ("e4" in means.index)
    height = 1 + 0.22 * len(means)
    with page.figure("auc_by_group", caption, "metrics_by_group.tsv", height=height) as (axis,):
        rows = np.arange(len(means))
        axis.hlines(rows, means["auc_low"], means["auc_high"])
        axis.plot(means["auc"], rows, "o")
        axis.axvline(0.5, ls="--", color=GREY, lw=1)
        axis.set_yticks(rows, [f"{_GROUPINGS[kind]}: {short(name)}" for kind, name in means.index])
        axis.set(xlabel="AUC", ylim=(len(means) - 0.5, -0.5))
