"""What the models' calls are worth, and how the models compare."""

import numpy as np

from snplearn.evaluation.operating import with_predictive_values
from snplearn.pages.page import Page
from snplearn.pages.style import CASE, CONTROL, GREY, legend
from snplearn.report.results import Results
from snplearn.report.roc import draw_scores


def describe_classifier(page: Page, results: Results) -> None:
    if not results.kind.has_cases:
        page.section("How do the models compare?")
        page.absent(
            "Accuracy, sensitivity, Fisher's exact test and the `qq` study need cases and controls, so "
            "they are left out, and `gwas` chooses variants in place of `fisher`."
        )
        return
    page.section("What is a prediction worth, and which model is best?")
    draw_scores(page, results)
    _quantiles(page, results)
    _prevalence(page, results)
    _mcnemar(page, results)


def _quantiles(page: Page, results: Results) -> None:
    means = results["quantiles"].groupby(["snp_set", "model", "tail"])["accuracy"].mean()
    sets, lines = results.snp_sets, page.lines_of(results.models, results.best_model)
    caption = (
        "Accuracy among the people with the most extreme scores. At 50% everyone counts; at 12.5% "
        "only the top and bottom eighths do. A useful score is surer at its ends."
    )
    with page.figure(
        "accuracy_by_quantile", caption, results.source("quantiles"), len(sets), sharey=True
    ) as axes:
        for axis, snp_set in zip(axes, sets, strict=True):
            for model, style in lines.items():
                line = means[snp_set, model]
                axis.plot(100 * line.index, line, "o-", ms=3, **style)
            axis.set(
                title=snp_set,
                xlabel="People taken from each end (%)",
                ylabel="Accuracy",
                xlim=(52, 0),
            )
        legend(axes[0])


def _prevalence(page: Page, results: Results) -> None:
    table, model = results["predictive_values"], results.best_model
    table = table[(table["model"] == model) & (table["snp_set"] == results.main_set)]
    rates = table.groupby(["operating_point", "prevalence"])[["sensitivity", "specificity"]].mean()
    values = with_predictive_values(rates.reset_index())
    caption = (
        f"What a call of {model} means where the disease has a given prevalence. The positive predictive "
        "value is the share of those called a case who are one, and the false discovery rate "
        "is the rest. The "
        "zero threshold calls a case at a probability of a half. The optimal "
        "threshold, chosen on validation people, makes the fewest costly mistakes. It calls "
        "fewer people, more surely, when the disease is rare."
    )
    panels = {
        "ppv": "Positive predictive value",
        "fdr": "False discovery rate",
        "sensitivity": "Sensitivity",
    }
    with page.figure(
        "predictive_values", caption, results.source("predictive_values"), 3, height=2.6
    ) as axes:
        for axis, (column, label) in zip(axes, panels.items(), strict=True):
            for point, shade in (("zero", CONTROL), ("optimal", CASE)):
                line = values[values["operating_point"] == point]
                axis.plot(
                    line["prevalence"],
                    line[column],
                    "o-",
                    ms=3,
                    color=shade,
                    label=f"{point} threshold",
                )
            axis.set(xlabel="Prevalence", ylabel=label, ylim=(0, 1))
        legend(axes[0])


def _mcnemar(page: Page, results: Results) -> None:
    table = results["comparisons"]
    plain = next(
        (
            each.name
            for each in results.config.models
            if each.spec.fits and each.spec.fits.is_reference
        ),
        None,
    )
    turned = table.rename(
        columns={
            "model": "other_model",
            "other_model": "model",
            "only_model_right": "only_other_right",
            "only_other_right": "only_model_right",
        }
    )
    table = table.where(table["model"] != plain, turned[table.columns])
    table = table[table["other_model"] == plain]
    if table.empty:
        page.absent("Add logistic and another model to `models` to compare them by McNemar's test.")
        return
    means = table.groupby(["snp_set", "model"], sort=False).agg(
        model_only=("only_model_right", "mean"),
        plain_only=("only_other_right", "mean"),
        p=("mcnemar_p", "median"),
    )
    caption = (
        f"Test people whom only the model, or only {plain}, calls rightly, in an average "
        "split. A model is better when its bar is clearly longer and McNemar's p is small."
    )
    with page.figure(
        "mcnemar", caption, results.source("comparisons"), height=1 + 0.32 * len(means)
    ) as (axis,):
        rows = np.arange(len(means))
        axis.barh(rows - 0.2, means["model_only"], 0.4, color=CONTROL, label="only the model")
        axis.barh(rows + 0.2, means["plain_only"], 0.4, color=GREY, label=f"only {plain}")
        labels = [
            f"{model}, {snp_set} (median p {p:.2g})" for (snp_set, model), p in means["p"].items()
        ]
        axis.set_yticks(rows, labels)
        axis.set(xlabel="People called rightly", ylim=(len(means) - 0.5, -0.5))
        legend(axis)
