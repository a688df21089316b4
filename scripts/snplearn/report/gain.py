"""What genotypes add to what a clinic knows, and what a step in the score means."""

import numpy as np
import pandas as pd

from snplearn.evaluation.effect_sizes import EVERYONE
from snplearn.evaluation.gain import APOE, COVARIATES, OTHER_SET
from snplearn.pages.page import Page
from snplearn.pages.style import GREY
from snplearn.pages.wording import capital, listed
from snplearn.report.results import Results
from snplearn.traits.kinds import CASE_CONTROL, QUANTITATIVE, TIME_TO_EVENT

MEANINGS = {
    CASE_CONTROL: "The AUC (area under the curve) is the chance that a case scores above a control.",
    QUANTITATIVE: "R² is the share of the trait's variance that a score explains. It is under 0 for a "
    "score that points the wrong way.",
    TIME_TO_EVENT: "The C-index is the chance that, of two people at risk, the one with the higher score "
    "has the event first.",
}


def describe_gain(page: Page, results: Results) -> None:
    page.section("What do genotypes add?")
    means, label = _mean_gains(results), results.kind.measure_label
    page.findings += filter(None, [gain_headline(results)])
    page.say(
        f"{MEANINGS[results.kind]} A baseline predicts {results.kind.noun} from what is known without the "
        "models. It is fitted to training people, and then again with a model's score. The gain is "
        f"the rise in {label} in test people, whom no model saw. "
        "The baseline's terms count towards both figures, so they differ from the adjusted "
        "ones of the next section."
    )
    if not any("age" in name.lower() for name in results.adjusted_for):
        page.absent(
            "For the gain over age too, list it in `phenotypes.covariates`, unless controls were "
            "chosen for being old."
        )
    shown = means[means["model"] == results.best_model]
    shown = shown.assign(baseline=[capital(_baseline(name, results)) for name in shown["baseline"]])
    before, after = (f"{results.kind.measure}_{end}" for end in ("baseline", "with"))
    names = {
        "snp_set": "SNP set",
        "baseline": "Baseline",
        before: f"Its {label}",
        after: "With the model",
    }
    names |= {"gain": "Gain", "gain_low": "from", "gain_high": "to"}
    page.table(
        shown,
        f"The gain from {results.best_model}, with its 95% interval.",
        results.source("gain"),
        names,
    )
    _figure(page, results, means[means["snp_set"] == results.main_set])
    _effect_sizes(page, results)


def gain_headline(results: Results) -> str:
    means, kind = _mean_gains(results), results.kind
    own = means[(means["model"] == results.best_model) & (means["snp_set"] == results.main_set)]
    row = own[own["baseline"].isin([COVARIATES, APOE])].iloc[-1]
    before, after = (row[f"{kind.measure}_{end}"] for end in ("baseline", "with"))
    if np.isnan(row["gain_low"]) or not (results.adjusted_for or row["baseline"] == APOE):
        return ""
    return (
        f"Added to {_baseline(row['baseline'], results)}, the genotypes give "
        f"{'a' if row['gain_low'] > 0 else 'no clear'} "
        f"gain in {kind.measure_label}: {row['gain']:+.3f} (95% interval {row['gain_low']:+.3f} to "
        f"{row['gain_high']:+.3f}), "
        f"from {before:.3f} to {after:.3f}, with the model {results.best_model}."
    )


def _mean_gains(results: Results) -> pd.DataFrame:
    table = results["gain"].drop(columns="split")
    return table.groupby(["snp_set", "model", "baseline"], sort=False).mean().reset_index()


def _baseline(name: str, results: Results) -> str:
    terms = [
        *results.adjusted_for,
        *["APOE"] * (name != COVARIATES and APOE in set(results["gain"]["baseline"])),
    ]
    if name.startswith(prefix := OTHER_SET.format("")):
        terms.append(f"the model on {name.removeprefix(prefix)}")
    elif name not in (COVARIATES, APOE):
        terms.append(name)
    return listed(terms) or "nothing"


def _figure(page: Page, results: Results, means: pd.DataFrame) -> None:
    titles = {COVARIATES: "Over the covariates", APOE: "Over those and APOE"}
    panels, models = (
        list(means[means["baseline"].isin(titles)].groupby("baseline", sort=False)),
        results.models,
    )
    caption = "Each model's gain, with its 95% interval. A line that crosses 0 may be chance."
    layout = {"height": 1 + 0.22 * len(models), "sharey": True}
    with page.figure("gain", caption, results.source("gain"), len(panels), **layout) as axes:
        for axis, (baseline, rows) in zip(axes, panels, strict=True):
            shades, places = (
                list(map(page.colour_of, rows["model"])),
                list(map(models.index, rows["model"])),
            )
            axis.hlines(places, rows["gain_low"], rows["gain_high"], shades)
            axis.scatter(rows["gain"], places, 30, shades)
            axis.axvline(0, ls="--", color=GREY, lw=1)
            axis.set_yticks(range(len(models)), models)
            axis.set(
                title=titles[str(baseline)],
                xlabel=f"Gain in {results.kind.measure_label}",
                ylim=(len(models) - 0.5, -0.5),
            )


def _effect_sizes(page: Page, results: Results) -> None:
    table, kind = results["effect_sizes"], results.kind
    table = table[(table["model"] == results.best_model) & (table["snp_set"] == results.main_set)]
    if table.empty:
        return
    means = table.groupby("ancestry", sort=False).median(numeric_only=True).reset_index()
    shown = means.assign(
        ancestry=[
            "Everyone" if each == EVERYONE else f"Ancestry {each}" for each in means["ancestry"]
        ],
        people=means[list(results.trait.counts)].sum(axis=1).round().astype(int),
    )
    for name in ("per_sd", "top_tenth"):
        ends = means[[f"{kind.effect}_{name}{end}" for end in ("", "_low", "_high")]].dropna()
        shown[name] = pd.Series(
            ["{:.3g} ({:.3g} to {:.3g})".format(*row) for row in ends.to_numpy()], ends.index, "str"
        )
    names = {
        "ancestry": "Who",
        "people": "Test people",
        "per_sd": f"{capital(kind.effect_label)} per SD",
        "top_tenth": "Top tenth against the middle fifth",
        "r2_liability": "R² on the liability scale",
        "calibration_slope": "Calibration slope",
        "brier": "Brier score",
    }
    caption = (
        f"What the score of {results.best_model} means, {results.adjustment}: medians over the "
        "splits, with 95% intervals. "
        "SD is the standard deviation of the score. "
        "A calibration slope of 1 means that differences in the score can be taken at face value."
        + " Ancestries are the clusters of the principal components, the largest first."
        * (len(means) > 1)
    )
    if kind.has_cases:
        caption += (
            f" The liability scale takes a prevalence of {means['prevalence'][0]:g}. The Brier score "
            "is the mean squared error of the probability."
        )
    page.table(
        shown,
        caption,
        results.source("effect_sizes"),
        {key: name for key, name in names.items() if key in shown},
    )
