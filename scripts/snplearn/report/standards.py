"""The items of the reporting standards for polygenic scores (Wand et al. 2021), filled from the run."""

import numpy as np
import pandas as pd

from snplearn.evaluation.effect_sizes import EVERYONE
from snplearn.pages.page import Page
from snplearn.pages.wording import counted, listed
from snplearn.report.gain import gain_headline
from snplearn.report.methods import described, role_sizes
from snplearn.report.results import Results


def describe_standards(page: Page, results: Results) -> None:
    page.section("What should a paper report?")
    rows = [*_study(results), *_model(results), *_evaluation(results), *_meaning(page, results)]
    page.table(
        pd.DataFrame(rows, columns=["Item", "From this run", "For you to add"], dtype="str"),
        "The items that the PRS reporting standards ask for (Wand et al. 2021, Nature "
        f"591:211-219), for {results.best_model} "
        f"on the SNP set {results.main_set}. The last column is what a run cannot know.",
        None,
    )


def _study(results: Results) -> list[tuple[str, str, str]]:
    samples, variants, config = results.participants.samples, results["variants"], results.config
    fit, validation, test = role_sizes(results)
    sexes = samples["sex"][samples["sex"].isin(["female", "male"])]
    female = f" Of those whose sex is known, {(sexes == 'female').mean():.0%} are female." * bool(
        len(sexes)
    )
    sizes = [f"{size:,}" for size in results.ancestries.value_counts()]
    lacking = results["covariates"].isna().any(axis=1).sum()
    return [
        (
            "Study type",
            f"Development, with internal {'and external ' * results.is_validated}validation.",
            "",
        ),
        (
            "Purpose and predicted outcome",
            f"To predict a {results.kind.name} trait from genotypes.",
            "The intended setting, and the clinical end point.",
        ),
        (
            "Study design and recruitment",
            f"{counted(samples['cohort'].nunique(), 'cohort')}. In each of "
            f"{counted(results.split_count, 'split')}, "
            f"about {fit:,} people fitted the model, {validation:,} tuned it and {test:,} tested it.",
            "Where, when and how people were recruited.",
        ),
        ("Participants", f"{results.trait.described}.{female}", "Ages, and clinical features."),
        (
            "Ancestry",
            f"{counted(len(sizes), 'cluster')} of the principal components, of {listed(sizes)} people."
            if results.pcs.shape[1]
            else "Not measured: there are no principal components.",
            "Which populations these are, and how that was decided.",
        ),
        (
            "Genetic data",
            f"{len(variants):,} variants{f' in {config.build}' * (config.build != 'other')} "
            "after quality control, "
            f"of which {variants['imputed'].sum():,} are marked as imputed.",
            "The array or sequencing, and any imputation panel.",
        ),
        ("Non-genetic variables", f"Analyses were {results.adjustment}.", "How each was measured."),
        (
            "Outcome of interest",
            f"A {results.kind.name} trait, modelled by {results.kind.regression} regression or its loss.",
            "Its definition and source.",
        ),
        (
            "Missing data",
            f"People and variants needed a call rate of {results.qc.call_rate:g}, and a missing "
            "call counts as "
            f"the average. People without the trait were left out. {lacking:,} lack a "
            "covariate, and were kept.",
            "",
        ),
    ]


def _model(results: Results) -> list[tuple[str, str, str]]:
    best = next(each for each in results.config.models if each.name == results.best_model)
    return [
        (
            "Score construction",
            described(best, results.kind)
            + f", chosen from {len(results.models):,} models on validation people"
            * (len(results.models) > 1)
            + ".",
            "The source of the outside GWAS that it starts from." * results.starts_from_outside,
        ),
        (
            "Risk model type",
            f"The score is on the scale of {results.kind.score}, and needs genotypes alone.",
            "The span of time that a risk refers to.",
        ),
        (
            "Integrated risk model",
            gain_headline(results) or "No gain over other predictors could be measured.",
            "",
        ),
    ]


def _evaluation(results: Results) -> list[tuple[str, str, str]]:
    def own(name: str) -> pd.DataFrame:
        table = results[name]
        return table[
            (table["model"] == results.best_model) & (table["snp_set"] == results.main_set)
        ]

    def said(form: str, *values: float) -> str:
        return form.format(*values) if np.isfinite(values).all() else "Too few people to say."

    kind, scores, sizes = results.kind, own("predictions")["score"], own("effect_sizes")
    sizes = sizes[sizes["ancestry"] == EVERYONE]
    per_sd = [f"{kind.effect}_per_sd{end}" for end in ("", "_low", "_high")]
    *effect, slope = sizes.reindex(columns=[*per_sd, "calibration_slope"]).astype(float).median()
    groupings = (
        own("metrics_by_group")["grouping"].replace("e4", "copies of APOE e4").unique().tolist()
    )
    interval = "{:.3f} (95% interval {:.3f} to {:.3f})"
    return [
        (
            "Score distribution",
            said(
                "In test people the mean is {:.3g} and the standard deviation {:.3g}.",
                scores.mean(),
                scores.std(),
            ),
            "",
        ),
        (
            "Predictive ability",
            said(f"The {kind.effect_label} per standard deviation is {interval}.", *effect),
            "",
        ),
        (
            "Discrimination",
            said(
                f"The adjusted {kind.measure_label} is {interval}.",
                *results.headline.loc[results.main_set].iloc[:3],
            ),
            "",
        ),
        ("Calibration", said("The calibration slope is {:.2f}, where 1 is ideal.", slope), ""),
        (
            "Subgroup analyses",
            f"By {listed(groupings)}, in metrics_by_group.tsv." if groupings else "None.",
            "",
        ),
    ]


def _meaning(page: Page, results: Results) -> list[tuple[str, str, str]]:
    tested = (
        "It was tested in another cohort."
        if results.is_validated
        else "It was tested only in people of this study's cohorts."
    )
    return [
        (
            "Interpretation",
            "The summary at the top of this report.",
            "How it compares with published scores.",
        ),
        (
            "Limitations",
            f"The summary has {counted(len(page.cautions), 'caution')}.",
            "Those of the study's design.",
        ),
        ("Generalisability", tested, "The populations in which it should and should not be used."),
        (
            "Intended uses",
            "Research. It is not a clinical test.",
            "Any use that you propose, and the evidence for it.",
        ),
        (
            "Data transparency and availability",
            "The folder models has each model, with checksums. A prs model is there as a PGS "
            "Catalog file too.",
            "Where the model and the data can be had.",
        ),
        ("Funding", "", "Funders, and conflicts of interest."),
    ]
