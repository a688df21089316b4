"""What the boosted trees have learnt."""

from snplearn.genotypes.apoe import COMMON_GENOTYPES
from snplearn.methods.boruta.settings import BorutaSettings
from snplearn.pages.page import Page
from snplearn.pages.style import CASE, CONTROL, GREY, colours, short
from snplearn.pages.tables import Tables
from snplearn.pages.wording import capital

SHOWN = 15


def describe(page: Page, results: Tables, settings: BorutaSettings) -> None:
    page.heading("SHAP and Boruta")
    variants, pairs, layout = (
        results.first_set_of(name) for name in ("boruta", "shap_interactions", "shap_umap")
    )
    if variants.empty:
        page.say("The boosted trees use no variant.")
        return
    agreement = variants[["shap", "shap_in_test"]].corr("spearman").iloc[0, 1]
    top = variants.head(SHOWN)
    caption = (
        "How far each variant moves the boosted trees' output, on average. Orange ones beat shuffled "
        "copies of themselves (Boruta) in some split; after a screen that is lenient, and no finding. "
        f"The ranks in training and in test people correlate at {agreement:.2f}."
    )
    with page.figure("shap", caption, results.source("boruta"), height=1 + 0.2 * len(top)) as (
        axis,
    ):
        axis.barh(
            range(len(top)), top["shap"], color=[CASE if n else GREY for n in top["accepted"]]
        )
        names = top["variant"].map(short) + (" (" + top["gene"].astype("str") + ")").fillna("")
        axis.set_yticks(range(len(top)), names)
        axis.set(xlabel="Mean |SHAP|", ylim=(len(top) - 0.5, -0.5))
    if len(pairs):
        table = pairs.head(5)[["variant", "partner", "shap"]].set_axis(
            ["Variant", "Partner", "Mean |SHAP interaction|"], axis=1
        )
        page.table(
            table, "The pairs that interact most in the trees.", results.source("shap_interactions")
        )

    caption = (
        "Training people laid out by UMAP, so that those with similar SHAP values lie together. "
        "Clusters are the genotypes of the strongest variants."
    )
    (high, low) = results.kind.high_and_low
    is_high = layout["status" if results.kind.has_cases else "high"]
    groupings = {
        capital(results.kind.noun): (is_high.map({0: low, 1: high}), {low: CONTROL, high: CASE})
    }
    if layout["apoe"].notna().any():
        groupings["APOE"] = (layout["apoe"], colours(COMMON_GENOTYPES))
    with page.figure(
        "shap_umap", caption, results.source("shap_umap"), len(groupings), height=3.4
    ) as axes:
        for axis, (title, (groups, shades)) in zip(axes, groupings.items(), strict=True):
            for name, shade in shades.items():
                chosen = layout[groups == name]
                axis.scatter(
                    chosen["umap1"],
                    chosen["umap2"],
                    6,
                    shade,
                    alpha=0.6,
                    lw=0,
                    label=name,
                    rasterized=True,
                )
            axis.set(title=title, xlabel="UMAP 1", ylabel="UMAP 2", xticks=[], yticks=[])
            axis.legend(markerscale=2.5, loc="upper left", bbox_to_anchor=(1, 1))
