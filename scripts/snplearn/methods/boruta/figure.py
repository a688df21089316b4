"""What the boosted trees have learnt, drawn with the shap library."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from snplearn.genotypes.apoe import COMMON_GENOTYPES
from snplearn.methods.boruta.settings import BorutaSettings
from snplearn.pages.page import Page
from snplearn.pages.style import CASE, CONTROL, GREY, legend, short
from snplearn.pages.tables import Tables
from snplearn.pages.wording import capital

SHOWN = 15
DEPENDENCES = 6
# From the most protective genotype to the riskiest.
APOE_COLOURS = ["#332288", "#56B4E9", "#c4c8cc", "#009E73", "#E69F00", "#B2182B"]


def describe(page: Page, results: Tables, settings: BorutaSettings) -> None:
    page.heading("SHAP and Boruta")
    variants = results.first_set_of("boruta")
    if variants.empty:
        page.say("The boosted trees use no variant.")
        return
    page.say(
        "A variant's SHAP value is how far it moves the boosted trees' output for one person. Boruta asks "
        "whether a variant matters more than shuffled copies do. After a screen that is "
        "lenient, and no finding."
    )
    names = variants["variant"].map(short) + (" (" + variants["gene"].astype("str") + ")").fillna(
        ""
    )
    labels = dict(zip(variants["variant"], names, strict=True))
    points = results.first_set_of("shap_values")
    if len(alone := points[points["partner"].isna()]):
        _beeswarm(page, results, alone, labels)
        _dependences(page, results, points, labels)
    _bars(page, results, variants, labels)
    if len(pairs := results.first_set_of("shap_interactions")):
        headings = {"variant": "Variant", "partner": "Partner", "shap": "Mean |SHAP interaction|"}
        caption = "The pairs that interact most in the trees."
        page.table(pairs.head(5), caption, results.source("shap_interactions"), headings)
    _umap(page, results)


@contextmanager
def _shap_on(axis: Axes) -> Iterator[Any]:
    """shap takes a second to import. It draws through pyplot, and jitters by NumPy's global generator."""
    import shap
    from matplotlib import pyplot

    pyplot.switch_backend("agg")
    figure = pyplot.figure(axis.get_figure(root=True))
    np.random.seed(1)  # noqa: NPY002
    yield shap
    for each in figure.axes:
        each.tick_params(labelsize=8)
        for label in (each.xaxis.label, each.yaxis.label):
            label.set_fontsize(9)
    pyplot.close(figure)


def _beeswarm(page: Page, results: Tables, points: pd.DataFrame, labels: dict[str, str]) -> None:
    caption = (
        "The first split's leading variants. Each point is a training person, placed by their SHAP value and "
        "coloured by their count of ALT alleles. Red to the right means that the ALT allele raises the score."
    )
    names = [labels.get(name, name) for name in points["variant"].unique()]
    values, dosages = (
        points[column].to_numpy(float).reshape(len(names), -1).T for column in ("shap", "dosage")
    )
    source, height = results.source("shap_values"), 1.2 + 0.3 * len(names)
    with (
        page.figure("shap_beeswarm", caption, source, height=height) as (axis,),
        _shap_on(axis) as shap,
    ):
        explanation = shap.Explanation(values, data=dosages, feature_names=names)
        options = {"plot_size": None, "color_bar_label": "ALT alleles", "s": 8, "show": False}
        shap.plots.beeswarm(explanation, len(names), ax=axis, **options)


def _dependences(page: Page, results: Tables, points: pd.DataFrame, labels: dict[str, str]) -> None:
    units = [rows for _, rows in points.groupby(["variant", "partner"], sort=False, dropna=False)]
    pairs = [rows for rows in units if rows["partner"].notna().any()]
    panels = [rows for rows in units if rows["partner"].isna().all()][:DEPENDENCES] + pairs
    caption = (
        (
            "Each leading variant's SHAP value by its count of ALT alleles, in the same people. Steps of "
            "one size are an additive effect. Dashes at the left are people with no call."
        )
        + " The last panels are the leading pairs, coloured by the partner's count: colours "
        "that part are an interaction." * bool(pairs)
    )
    source = results.source("shap_values")
    with (
        page.figure("shap_dependence", caption, source, len(panels), height=2.2) as axes,
        _shap_on(axes[0]) as shap,
    ):
        for axis, rows in zip(axes, panels, strict=True):
            own, partner = rows[["variant", "partner"]].iloc[0]
            both = shap.Explanation(
                rows[["shap", "shap"]].to_numpy(float),
                data=rows[["dosage", "partner_dosage"]].to_numpy(float),
                feature_names=[labels.get(own, own), short(partner)],
            )
            colour = CONTROL if pd.isna(partner) else both[:, 1]
            shap.plots.scatter(
                both[:, 0], colour, hist=False, dot_size=6, x_jitter=0.5, ax=axis, show=False
            )
            axis.set(ylabel="SHAP value", xticks=range(3))
            if pd.notna(partner):
                axis.figure.axes[-1].set_yticks(range(3), list("012"))  # the colour bar


def _bars(page: Page, results: Tables, variants: pd.DataFrame, labels: dict[str, str]) -> None:
    agreement, top = (
        variants[["shap", "shap_in_test"]].corr("spearman").iloc[0, 1],
        variants.head(SHOWN),
    )
    caption = "How far each variant moves the output, on average over people and splits." + (
        f" The ranks in training and in test people correlate at {agreement:.2f}."
        * pd.notna(agreement)
    )
    with page.figure("shap", caption, results.source("boruta"), height=1 + 0.2 * len(top)) as (
        axis,
    ):
        for is_accepted, shade, label in (
            (True, CASE, "Boruta accepts it\nin some split"),
            (False, GREY, "in none"),
        ):
            axis.barh(
                range(len(top)),
                top["shap"] * ((top["accepted"] > 0) == is_accepted),
                color=shade,
                label=label,
            )
        axis.set_yticks(range(len(top)), top["variant"].map(labels))
        axis.set(xlabel="Mean |SHAP|", ylim=(len(top) - 0.5, -0.5))
        legend(axis)


def _umap(page: Page, results: Tables) -> None:
    caption = (
        "Training people laid out by UMAP, a method that puts those with similar SHAP values together. "
        "Clusters are the genotypes of the strongest variants."
    )
    layout, (high, low) = results.first_set_of("shap_umap"), results.kind.high_and_low
    is_high = layout["status" if results.kind.has_cases else "high"]
    groupings = {
        capital(results.kind.noun): (is_high.map({0: low, 1: high}), {low: CONTROL, high: CASE})
    }
    if layout["apoe"].notna().any():
        groupings["APOE"] = (layout["apoe"], dict(zip(COMMON_GENOTYPES, APOE_COLOURS, strict=True)))
    with page.figure(
        "shap_umap", caption, results.source("shap_umap"), len(groupings), height=3.4
    ) as axes:
        for axis, (title, (groups, shades)) in zip(axes, groupings.items(), strict=True):
            for name, shade in shades.items():
                x, y = layout.loc[groups == name, ["umap1", "umap2"]].to_numpy().T
                axis.scatter(x, y, 6, shade, alpha=0.8, lw=0, label=name, rasterized=True)
            axis.set(title=title, xlabel="UMAP 1", ylabel="UMAP 2", xticks=[], yticks=[])
            axis.legend(markerscale=2.5, loc="upper left", bbox_to_anchor=(1, 1))
