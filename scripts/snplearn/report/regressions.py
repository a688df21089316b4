"""Onset age and pathology."""

from snplearn.pages.page import Page
from snplearn.pages.style import CONTROL, boxes
from snplearn.pages.wording import adjusted_for, some_of
from snplearn.report.results import Results

_TRAITS = {"onset_age": ("Onset age", "cases"), "pathology": ("Pathology", "cases and controls")}
_PREDICTORS = {"e2": "Copies of e2", "e4": "Copies of e4", "cv": "Classifier value"}
_MOST_PANELS = 9
_COLUMNS = {"snp_set": "SNP set", "predictor": "Predictor", "people": "People", "slope": "Slope"}
_COLUMNS |= {
    "slope_low": "from",
    "slope_high": "to",
    "p": "p",
    "apoe_adjusted": "Also adjusted for APOE",
}


def describe_regressions(page: Page, results: Results) -> None:
    if not results.kind.has_cases:
        return
    page.section("Does genetic risk bring earlier onset or more pathology?")
    if results.config.outcomes:
        page.say(
            f"The classifier value is the probability that {results.models[0]} gives, less 0.5."
            + " Targets are the variants that netSNP finds to raise or lower risk, and DIF is "
            "the size that it gives each; the appendix has that method."
            * ("netsnp" in results.explainers)
        )
    labels, shown = dict(_PREDICTORS), list(_PREDICTORS)
    for explainer in results.explainers.values():
        labels |= explainer.predictors
        shown += explainer.drawn_predictors
    setting = ["cohort"] * (results.participants.samples["cohort"].nunique() > 1) + ["ancestry"] * (
        "PC1" in results["pcs"]
    )
    for trait, (label, people) in _TRAITS.items():
        if trait not in results.config.outcomes:
            page.absent(
                f"Name a column in `phenotypes.{trait}` to regress {label.lower()} on genetic risk."
            )
            continue
        slopes = results["slopes"].query("trait == @trait").dropna(subset="slope")
        if slopes.empty:
            page.absent(f"Too few {people} have a value of `phenotypes.{trait}` to study it.")
            continue
        page.heading(label)
        table = slopes.assign(
            predictor=slopes["predictor"].map(labels),
            snp_set=slopes["snp_set"].replace("NA", ""),
        ).drop(columns="trait")
        given = [*setting, *["status"] * (trait != "onset_age")]
        page.table(
            table.astype({"apoe_adjusted": "str"}),
            f"{label} per unit of each predictor in unrelated {people}, {adjusted_for(given)}. "
            "Scores come from the splits in which a person was tested. The p-values "
            "are not corrected for the number of rows.",
            results.source("slopes"),
            _COLUMNS,
        )
        drawn = results["boxes"].query("trait == @trait")
        drawn = drawn[drawn["predictor"].isin(shown)]
        every = list(drawn.groupby(["snp_set", "predictor"], sort=False))
        panels = every[:_MOST_PANELS]
        if not panels:
            continue
        caption = (
            f"{label}, unadjusted, in up to six bins of each predictor. "
            "Boxes hold the middle half of people and lines 90%."
        ) + some_of(len(panels), len(every), "first predictors")
        with page.figure(
            trait, caption, results.source("boxes"), len(panels), height=2.2, sharey=True
        ) as axes:
            for axis, ((snp_set, predictor), rows) in zip(axes, panels, strict=True):
                boxes(axis, rows, range(len(rows)), CONTROL)
                axis.set_xticks(
                    range(len(rows)),
                    [
                        f"{middle:.3g}" if abs(middle) >= 1 or not middle else f"{middle:.2f}"
                        for middle in rows["middle"]
                    ],
                )
                axis.set(
                    title="" if snp_set == "NA" else snp_set,
                    xlabel=labels[predictor],
                    ylabel=label,
                )
