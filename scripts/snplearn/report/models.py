"""The models side by side, on the first SNP set."""

import numpy as np
import pandas as pd

from snplearn.pages.page import Page
from snplearn.pages.style import CASE, CONTROL, GREY, legend, short
from snplearn.pages.wording import natural_order, shared_labels, some_of
from snplearn.report.results import Results

TAIL = 0.05
CALIBRATION_BINS = 10
MOST_LEVELS = 12
MOST_PANELS = 6


def describe_models(page: Page, results: Results) -> None:
    predictions = results["predictions"]
    main = predictions[predictions["snp_set"] == results.main_set]
    kind = results.kind
    if len(parts := results["parts"]):
        means = parts.groupby(["snp_set", "model", "part"], sort=False, as_index=False)[
            [kind.headline, kind.measure]
        ].mean()
        table = means.set_axis(
            [
                "SNP set",
                "Model",
                "Group",
                f"Adjusted {kind.measure_label}",
                f"Raw {kind.measure_label}",
            ],
            axis=1,
        )
        page.table(
            table,
            "Each part of a summed score alone: 1d is from single variants, and 2d from pairs.",
            results.source("parts"),
        )
    if kind.has_cases:
        _calibration(page, results, main)
        _by_covariate(page, results, main)
    if len(results.models) > 1:
        _differences(page, results)
        _tails(page, results, main[main["split"] == 1])


def _differences(page: Page, results: Results) -> None:
    models, table = results.models, results["comparisons"]
    table = table[(table["snp_set"] == results.main_set) & (table["split"] == 1)]
    p, label = results.kind.comparison[1], results.kind.measure_label
    panels = {
        p: f"p of the {label} difference",
        "pearson": "Pearson correlation",
        "spearman": "Rank correlation",
    }
    caption = (
        "Every two models in the first split. A small p means that they really differ in their adjusted "
        f"{label}. Models that correlate weakly see different things, and stack well."
    )
    size = len(models) - 1
    with page.figure(
        "model_differences",
        caption,
        results.source("comparisons"),
        3,
        height=1.6 + 0.2 * size,
        sharey=True,
    ) as axes:
        for axis, (column, title) in zip(axes, panels.items(), strict=True):
            grid = table.pivot(index="other_model", columns="model", values=column).reindex(
                index=models[1:], columns=models[:-1]
            )
            shade = -np.log10(grid.clip(lower=1e-6)) / 6 if column == p else grid
            axis.imshow(shade, "Blues", vmin=0, vmax=1.8, aspect="auto")
            for (row, place), value in np.ndenumerate(grid.to_numpy()):
                if np.isfinite(value):
                    text = (
                        "<.001"
                        if 0 <= value < 0.001
                        else f"{value:.{3 if 0 < value < 0.01 else 2}f}".replace("0.", ".")
                    )
                    axis.text(
                        place, row, text, ha="center", va="center", fontsize=8 if size < 6 else 7
                    )
            axis.set_xticks(range(size), models[:-1], rotation=45, ha="right")
            axis.set_yticks(range(size), models[1:])
            axis.set_title(title)


def _tails(page: Page, results: Results, test: pd.DataFrame) -> None:
    leader = results.best_model
    models = [leader, *(model for model in results.models if model != leader)]
    ranks = 100 * test.pivot(index="sample", columns="model", values="score_adjusted")[models].rank(
        pct=True
    )
    order, count = ranks[leader].argsort().to_numpy(), max(round(TAIL * len(ranks)), 1)
    caption = (
        f"The 5% of the first split's test people whom {leader} scores highest and lowest, "
        "traced through the other "
        "models. Lines that stay at the edges are people on whom the models agree."
    )
    with page.figure("tails", caption, "predictions.tsv.gz") as (axis,):
        for name, rows, shade in (
            ("top 5%", order[-count:], CASE),
            ("bottom 5%", order[:count], CONTROL),
        ):
            axis.plot(
                ranks.iloc[rows[:: -(-count // 150)]].to_numpy().T, color=shade, lw=0.5, alpha=0.3
            )
            axis.plot(
                ranks.iloc[rows].median().to_numpy(),
                "o-",
                color=shade,
                lw=2,
                label=f"{name}, median",
            )
        axis.set_xticks(range(len(models)), models)
        axis.set(ylabel="Percentile of adjusted score")
        legend(axis)


def _calibration(page: Page, results: Results, test: pd.DataFrame) -> None:
    caption = (
        "The share of cases against the predicted probability, in tenths of test people. Points "
        "on the diagonal can be taken at face value, in a sample with the training set's share of cases."
    )
    with page.figure("calibration", caption, "predictions.tsv.gz", height=3.8) as (axis,):
        axis.plot([0, 1], [0, 1], "--", color=GREY, lw=1)
        for model, style in page.lines_of(results.models, results.best_model).items():
            rows = test[test["model"] == model]
            means = rows.groupby(np.ceil(rows["probability"].rank(pct=True) * CALIBRATION_BINS))[
                ["probability", "status"]
            ].mean()
            axis.plot(means["probability"], means["status"], "o-", ms=3, **style)
        axis.set(xlabel="Predicted probability", ylabel="Share of cases", aspect=1)
        axis.legend(loc="upper left", bbox_to_anchor=(1.05, 1))


def _by_covariate(page: Page, results: Results, test: pd.DataFrame) -> None:
    samples, model = results.participants.samples, results.best_model
    levels = {"Cohort": samples["cohort"]} | {
        str(name): _levels(values) for name, values in results["covariates"].items()
    }
    test = test[test["model"] == model]
    person = pd.Index(samples["sample"]).get_indexer(test["sample"])
    shares = test.assign(called=test["score"] > 0).groupby(person)[["called", "status"]].mean()
    tables = {
        name: shares.groupby(shared_labels(labels[shares.index])).mean()
        for name, labels in levels.items()
    }
    tables = {
        name: table.sort_index(key=natural_order)
        for name, table in tables.items()
        if len(table) > 1
    }
    panels = [
        (
            short(name, 16)
            + f", first {MOST_LEVELS} of {len(table):,}" * (len(table) > MOST_LEVELS),
            table.head(MOST_LEVELS),
        )
        for name, table in tables.items()
    ][:MOST_PANELS]
    if not panels:
        return
    caption = (
        f"The share of test people whom {model} calls a case, by cohort and covariate. Calls that "
        "follow these as closely as status does may reflect them and not the disease."
    ) + some_of(len(panels), len(tables), "first groupings")
    height = 1.2 + 0.2 * max(len(table) for _, table in panels)
    with page.figure(
        "calls_by_covariate", caption, "predictions.tsv.gz", len(panels), height=height, sharex=True
    ) as axes:
        for axis, (name, table) in zip(axes, panels, strict=True):
            rows = np.arange(len(table))
            axis.barh(rows - 0.2, table["called"], 0.4, color=CONTROL, label="called a case")
            axis.barh(rows + 0.2, table["status"], 0.4, color=GREY, label="is a case")
            axis.set_yticks(rows, [short(level, 18) for level in table.index])
            axis.set(title=name, xlabel="Share of people", ylim=(len(table) - 0.5, -0.5))
        legend(axes[0])


def _levels(values: pd.Series) -> pd.Series[str]:
    """Each person's level, as text. A number with many values is cut at its quartiles."""
    if not pd.api.types.is_numeric_dtype(values):
        return values
    if values.nunique() <= 4:
        return values.map("{:g}".format, na_action="ignore").astype("str")
    edges = values.quantile([0.25, 0.5, 0.75]).unique()
    labels = [*(f"{edge:.4g} or less" for edge in edges), f"over {edges[-1]:.4g}"]
    return pd.cut(values, [-np.inf, *edges, np.inf], labels=labels, ordered=False).astype("str")
