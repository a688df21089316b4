"""What was checked, and what came of it. The summary always has each of these."""

import numpy as np
import pandas as pd
from scipy.stats import chi2_contingency

from snplearn.association.multiplicity import ALPHA
from snplearn.pages.page import Check, Page
from snplearn.pages.wording import counted, few_of, listed
from snplearn.report.gwas import inflation
from snplearn.report.results import Results
from snplearn.samples.losses import people_lost, relatives_set_aside, variants_lost
from snplearn.traits.kinds import CASE_CONTROL, QUANTITATIVE, TIME_TO_EVENT
from snplearn.traits.splits import relatives_across

SMALLEST_GROUP = 20
UNEVEN_SHARES, UNEVEN_P = 0.1, 0.001
SECOND_DEGREE = 0.0884
INFLATED = 1.1
SMALL_STUDY = 200  # in the smaller class, or in events
COMMON = 0.2  # the frequency at which power is quoted
_HIGH = {CASE_CONTROL: "cases", QUANTITATIVE: "high values", TIME_TO_EVENT: "early events"}


def describe_soundness(page: Page, results: Results) -> None:
    for topic, check in {
        "Confounding": _confounding,
        "People and variants lost": _losses,
        "Relatives": _relatives,
        "Inflation": _inflation,
        "Power": _power,
        "Differences between models": _models,
    }.items():
        text, *cautions = check(results)
        page.cautions += filter(None, cautions)
        page.checks.append(Check(topic, text, not any(cautions)))


def _confounding(results: Results) -> list[str]:
    kind, label, terms = results.kind, results.kind.measure_label, listed(results.adjusted_for)
    groupings = {
        "ancestries": results.ancestries,
        "cohorts": results.participants.samples["cohort"],
    }
    who = _HIGH[kind]
    spreads, uneven = [], []
    for name, labels in groupings.items():
        table = pd.crosstab(labels.to_numpy(), results.trait.is_high).reindex(
            columns=[False, True], fill_value=0
        )
        table = table[table.sum(axis=1) >= SMALLEST_GROUP]
        if len(table) > 1 and table.any().all():
            shares = table.iloc[:, 1] / table.sum(axis=1)
            spreads.append(f"from {shares.min():.0%} to {shares.max():.0%} between {name}")
            if np.ptp(shares) > UNEVEN_SHARES and chi2_contingency(table).pvalue < UNEVEN_P:
                uneven.append(spreads[-1])
    main = results.mean_metrics[results.mean_metrics["snp_set"] == results.main_set]
    alone, raw = main[f"{kind.measure}_covariates"].iloc[0], main[kind.measure].max()
    text = (
        f"The share of {who} runs {listed(spreads)}. "
        if spreads
        else f"There are no two ancestries or cohorts of {SMALLEST_GROUP} people to compare. "
    )
    text += "Ancestry could not be measured. " * results.pcs.empty
    if not terms:
        text += "Nothing was adjusted for."
    elif np.isfinite([alone, raw]).all():
        text += (
            f"By themselves, {terms} give a raw {label} of {alone:.3f}. The models' "
            f"highest is {raw:.3f}. The tests and the adjusted measures allow for them."
        )
    return [
        text,
        f"The share of {who} runs {listed(uneven)}, so a raw measure can reward a score for knowing where "
        f"people come from. Quote the adjusted {label}." * bool(uneven),
        f"By themselves, {terms} predict {kind.noun} better than any model's genotypes do (a raw {label} "
        f"of {alone:.3f} against {raw:.3f}). What genotypes add is the gain over them."
        * bool(terms and alone > max(raw, kind.chance + 0.05)),
    ]


def _losses(results: Results) -> list[str]:
    people, variants = results["sample_qc"], results["variant_qc"]
    return [
        f"{len(results.participants.samples):,} of {results.genotyped:,} genotyped people and "
        f"{variants['kept'].sum():,} of {len(variants):,} variants were analysed. "
        "The section on who was studied gives the reasons for any others.",
        people_lost(people),
        variants_lost(variants),
    ]


def _relatives(results: Results) -> list[str]:
    (threshold, note), people = (
        (results.kinship.threshold, results.kinship.note),
        results.participants,
    )
    across = relatives_across(people.samples, people.relatives, people.roles)
    unseen = (
        note
        or f"Only a kinship above {threshold} counted as relatives, as splits.max_kinship says."
    )
    cautions = [
        f"{unseen} Any that remain on both sides of a split flatter the models."
        * ((threshold or 1) > SECOND_DEGREE),
        across,
        relatives_set_aside(results.tested_people, len(people.samples)),
    ]
    if threshold is None:
        return [note, *cautions]
    duplicates = results["sample_qc"]["reason"].astype("str").str.startswith("duplicate").sum()
    related = people.relatives[
        people.relatives[["sample", "other_sample"]].isin(set(people.samples["sample"])).all(axis=1)
    ]
    return [
        f"The search found {counted(duplicates, 'duplicate sample')} and {counted(len(related), 'pair')} of "
        f"relatives, at a kinship above {threshold:.3g} (siblings have 0.25). "
        + (across or "Relatives never stand on both sides of a split." * bool(len(related))),
        *cautions,
    ]


def _inflation(results: Results) -> list[str]:
    factor, count = inflation(results["gwas"]), len(results["gwas"])
    if not np.isfinite(factor):
        return ["No variant could be tested."]
    return [
        f"The median test statistic of the GWAS is {factor:.2f} times what chance gives. Far above 1, "
        "that can mean confounding.",
        # With few variants, the median alone strays this far by chance.
        f"The GWAS is inflated by a factor of {factor:.2f}. That may be a great many small "
        "effects, or relatives and confounding that the adjustment misses."
        * bool(factor > INFLATED + 5 / np.sqrt(count)),
    ]


def _power(results: Results) -> list[str]:
    kind, trait = results.kind, results.trait
    effect = results.first_set_of("power").set_index("frequency").at[COMMON, kind.effect]
    variant = f"a variant with a frequency of {COMMON:.0%}"
    return [
        f"With {trait.described}, {variant} is found four times in five if its "
        f"{kind.effect_label} is at least {effect:.3g}."
        if pd.notna(effect)
        else f"With {trait.described}, {variant} would probably be missed, however large its effect.",
        f"With {trait.described}, the study is small: intervals are wide and only very large effects can be "
        "confirmed." * (trait.informative < SMALL_STUDY),
    ]


def _models(results: Results) -> list[str]:
    best, others = results.best_model, len(results.models) - 1
    if not others:
        return ["Only one model was run."]
    table, (gap, p) = results["comparisons"], results.kind.comparison[:2]
    table = table[
        (table["snp_set"] == results.main_set)
        & (table[["model", "other_model"]] == best).any(axis=1)
    ]
    is_first = table["model"] == best
    rival = table["other_model"].where(is_first, table["model"])
    leads = table[gap].where(is_first, -table[gap]).groupby(rival, sort=False).mean()
    differs = table[p].groupby(rival, sort=False).median() < ALPHA / others
    test = "(by the median p over splits, corrected for the number of models)"
    if not differs.any():
        return [f"In test people, no other model is clearly better or worse than {best} {test}."]
    words = {
        "better than": differs & (leads > 0),
        "worse than": differs & (leads < 0),
        "level with": ~differs,
    }
    parts = [
        f"{word} {few_of(list(leads.index[which]))}" for word, which in words.items() if which.any()
    ]
    return [f"In test people {best} is {'; '.join(parts)} {test}."]
