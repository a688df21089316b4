"""How well the trait can be predicted."""

import numpy as np
import pandas as pd

from snplearn.annotation.settings import SnpSet
from snplearn.evaluation.metrics import Evaluation
from snplearn.pages.page import Page
from snplearn.pages.style import GREY, short
from snplearn.pages.wording import FEWEST_NAMED, capital, counted, listed, natural_order, some_of
from snplearn.report.methods import wording_of
from snplearn.report.observed import draw_values
from snplearn.report.results import Results
from snplearn.report.roc import draw_curves
from snplearn.report.survival import draw_survival
from snplearn.traits.kinds import CASE_CONTROL, QUANTITATIVE, TIME_TO_EVENT
from snplearn.traits.roles import TEST

CONFOUNDED_GAP = 0.03  # of the raw measure over the adjusted one
_WITHOUT_APOE = SnpSet(exclude=["apoe"])
_GROUPINGS = {"cohort": "Cohort", "sex": "Sex", "e4": "Copies of APOE e4"}
_FIGURES = {CASE_CONTROL: draw_curves, QUANTITATIVE: draw_values, TIME_TO_EVENT: draw_survival}
# What adjusting the measure does, and when it cannot be had.
_WORDS = {
    CASE_CONTROL: (
        "compares a case only with controls of the same risk by",
        "no case and control are alike in",
    ),
    QUANTITATIVE: ("is the share of what is left after", "too few are left after adjusting for"),
    TIME_TO_EVENT: (
        "compares only people of the same risk by",
        "no one with an event has another at risk who is alike in",
    ),
}
MOST_GROUPS = 40  # of one grouping


def describe_prediction(page: Page, results: Results) -> None:
    page.section(f"How well can {results.kind.noun} be predicted?")
    _headline(page, results)
    _measures(page, results)
    for note in results.config.notes:
        page.absent(note)
    _FIGURES[results.kind](page, results)
    _groups(page, results)


def _headline(page: Page, results: Results) -> None:
    rows, kind, label = results.headline, results.kind, results.kind.measure_label
    main = rows.loc[results.main_set]
    if np.isnan(main["value"]):
        page.findings.append(
            f"Prediction cannot be judged: among the test people, {_WORDS[kind][1]} "
            f"{listed(results.adjusted_for) or 'anything'}, so there is no adjusted {label}."
        )
        return
    verdict = (
        f"Genotypes predict {kind.noun} better than chance."
        if main["low"] > kind.chance
        else f"Genotypes do not predict {kind.noun} clearly better than chance."
    )
    which = "The best model on validation people" if len(results.models) > 1 else "The model"
    page.findings.append(
        f"{verdict} {which}, {results.best_model}, has an adjusted {label} of {main['value']:.3f} "
        f"(95% interval {main['low']:.3f} to {main['high']:.3f}) in people that it never saw. "
        f"{kind.chance:g} is chance and 1 is perfect."
    )
    for name, snp_set in results.config.snp_sets.items():
        if (
            snp_set == _WITHOUT_APOE
            and name != results.main_set
            and results["variants"]["apoe_region"].any()
        ):
            page.findings.append(
                f"Without the APOE region its adjusted {label} is {rows.at[name, 'value']:.3f}."
            )
    _apoe_alone(page, results)
    if main["raw"] - main["value"] > CONFOUNDED_GAP:
        page.cautions.append(
            f"The raw {label} of {main['raw']:.3f} is well above the adjusted one: part of the score "
            f"follows {listed(results.adjusted_for)}. Quote the adjusted figure."
        )


def _apoe_alone(page: Page, results: Results) -> None:
    participants = results.participants
    copies = participants.samples["e4"]
    if copies.nunique() < 2:
        return
    score = copies.fillna(copies.mean()).to_numpy()
    tested = (participants.members(split, TEST) for split in participants.splits)
    alone = np.mean([Evaluation.among(participants, each).adjusted(score[each]) for each in tested])
    page.findings[-1] += f" The count of APOE e4 alone reaches {alone:.3f} in the same people."
    if _WITHOUT_APOE not in results.config.snp_sets.values():
        page.absent(
            "Add `no_apoe: {exclude: [apoe]}` to `snp_sets` to see how the models do without APOE."
        )


def _intervals(page: Page, results: Results) -> None:
    means, models = results.mean_metrics, results.models
    sets, kind = results.snp_sets, results.kind
    caption = (
        f"Each model's adjusted {kind.measure_label} in test people, with its 95% interval. A "
        f"line that crosses {kind.chance:g} "
        "may be chance, and models whose lines mostly overlap cannot be told apart."
    )
    with page.figure(
        kind.measure,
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
            axis.hlines(places, rows[f"{kind.headline}_low"], rows[f"{kind.headline}_high"], shades)
            axis.scatter(rows[kind.headline], places, 30, shades)
            axis.set_yticks(range(len(models)), models)
            axis.axvline(kind.chance, ls="--", color=GREY, lw=1)
            axis.set(
                title=snp_set,
                xlabel=f"Adjusted {kind.measure_label}",
                ylim=(len(models) - 0.5, -0.5),
            )


def _measures(page: Page, results: Results) -> None:
    means, splits, kind = results.mean_metrics, results.split_count, results.kind
    terms, label, (adjusting, _) = results.adjusted_for, kind.measure_label, _WORDS[kind]
    adjusted = (
        f"The adjusted {label} {adjusting} {listed(terms)}. "
        f"By themselves, those reach {means[f'{kind.measure}_covariates'].iloc[0]:.3f}."
        if terms
        else f"There is nothing to adjust for, so the adjusted {label} is the raw one."
    )
    page.say(
        "A split divides people at random, or as the config says: some fit a model, some (the validation "
        f"people) tune it, and the rest test it. Figures are means over {counted(splits, 'split')}. "
        f"Splits share people, so each interval is that of one split, averaged and not narrowed. {adjusted}"
    )
    models = [(each.name, capital(wording_of(each, kind))) for each in results.config.models]
    outside = " Each also starts from the outside GWAS's score, which has variants of its own."
    caption = "The models." + outside * results.starts_from_outside
    page.table(pd.DataFrame(models, columns=["Model", "What it is"]), caption, None)
    _intervals(page, results)
    names = {
        "snp_set": "SNP set",
        "model": "Model",
        kind.headline: f"Adjusted {label}",
        f"{kind.headline}_low": "from",
        f"{kind.headline}_high": "to",
        kind.measure: f"Raw {label}",
        "rmse": "Root mean square error",
        "accuracy": "Accuracy",
        "balanced_accuracy": "Balanced accuracy",
        "average_precision": "Average precision",
    }
    table = means.sort_values("snp_set", key=lambda s: pd.factorize(s)[0], kind="stable")
    page.table(
        table,
        "Results in test people."
        + " Accuracy flatters a model when one class is the larger." * kind.has_cases,
        "metrics.tsv",
        {column: name for column, name in names.items() if column in table},
    )


def _groups(page: Page, results: Results) -> None:
    table, model = results["metrics_by_group"], results.best_model
    table = table[(table["model"] == model) & (table["snp_set"] == results.main_set)]
    table, kind = table[table[list(results.trait.counts)].sum(axis=1) >= FEWEST_NAMED], results.kind
    value, low, high = (kind.measure + end for end in ("", "_low", "_high"))
    means = table.assign(
        people=table[list(results.trait.counts)].sum(axis=1), group=table["group"].astype("str")
    )
    means = means.groupby(["grouping", "group"], sort=False)[[value, low, high, "people"]].mean()
    groupings = {by: own.droplevel(0) for by, own in means.dropna().groupby("grouping", sort=False)}
    drawn = {
        by: own.nlargest(MOST_GROUPS, "people").sort_index(key=natural_order)
        for by, own in groupings.items()
    }
    if sum(map(len, drawn.values())) < 2:
        return
    means, cohorts = pd.concat(drawn), results.participants.samples["cohort"].nunique()
    measured = len(groupings.get("cohort", ()))
    caption = (
        f"Raw {kind.measure_label} of {model} within groups, with 95% intervals. A model that "
        "has learnt the trait works in each of them."
        + " Within one APOE e4 count, only the other variants can help." * ("e4" in drawn)
        + some_of(min(measured, MOST_GROUPS), measured, "largest cohorts")
        + f" Cohorts with too few test people are left out ({cohorts - measured:,})."
        * (0 < measured < cohorts)
    )
    height = 1 + 0.22 * len(means)
    with page.figure(f"{value}_by_group", caption, "metrics_by_group.tsv", height=height) as (
        axis,
    ):
        rows = np.arange(len(means))
        axis.hlines(rows, means[low], means[high])
        axis.plot(means[value], rows, "o")
        axis.axvline(kind.chance, ls="--", color=GREY, lw=1)
        axis.set_yticks(rows, [f"{_GROUPINGS[by]}: {short(name)}" for by, name in means.index])
        axis.set(xlabel=kind.measure_label, ylim=(len(means) - 0.5, -0.5))
