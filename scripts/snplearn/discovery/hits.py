"""What is said about confirmed loci: names, effect sizes and warning flags."""

from functools import cache

import numpy as np
import pandas as pd

from snplearn.association.likelihood import Effect, LikelihoodTests
from snplearn.association.null_model import NullModel
from snplearn.association.units import Unit
from snplearn.core.arrays import Calls
from snplearn.discovery.confirm import held_out_tests
from snplearn.stats.roc import Z_95
from snplearn.traits.case_control import cases_of
from snplearn.traits.study import Study

FLAG_P = 1e-3
SMALLEST_COHORT_COMPARED = 50
DETAILS = [
    *["frequency_cases", "frequency_controls", "odds_ratio", "odds_ratio_low", "odds_ratio_high"],
    *["odds_ratio_het", "odds_ratio_hom", "flags"],
]


def name_loci(table: pd.DataFrame, variants: pd.DataFrame, kept: list[str]) -> pd.DataFrame:
    """Replace each unit with the names of its variant and any partner.

    The APOE region is the locus APOE. Others are named for their lead's position.
    """

    def facts(column: str, member: int) -> pd.DataFrame:
        places = [
            unit.places[member] if member < len(unit.places) else None for unit in table[column]
        ]
        wanted = [
            "variant",
            "id",
            "gene",
            "known_locus",
            "frequency",
            "chrom",
            "pos",
            "apoe_region",
        ]
        return variants.reindex(index=pd.Index(places, dtype="Int64"), columns=wanted).set_axis(
            table.index
        )

    def locus(member: int) -> "pd.Series[str]":
        lead = facts("locus", member)
        names = lead["chrom"] + ":" + lead["pos"].astype("Int64").astype("str")
        return names.mask(lead["apoe_region"].isin([True]), "APOE")

    own, partner = facts("unit", 0), facts("unit", 1)
    return table[["method"]].assign(
        variant=own["variant"],
        partner=partner["variant"],
        **table[kept],
        locus=locus(0),
        **own[["gene", "known_locus", "id", "frequency"]],
        novel=own["known_locus"].isna().astype("boolean").where(own["gene"].notna()),
        partner_locus=locus(1),
        **partner[["gene", "known_locus", "id", "frequency"]].add_prefix("partner_"),
    )


def describe_hits(study: Study, hits: pd.DataFrame) -> pd.DataFrame:
    """DETAILS, averaged over the test people of the splits that nominated each hit."""
    held_out = cache(lambda split: held_out_tests(study, split))
    everyone = LikelihoodTests(NullModel.of_unrelated(study.participants))

    @cache
    def calls_of(unit: Unit) -> Calls:
        return study.genotypes.calls(np.array(unit.places))

    @cache
    def measured(unit: Unit, split: int) -> list[float]:
        tests = held_out(split)
        calls, is_case = calls_of(unit)[:, tests.null.people], cases_of(tests.null.trait)
        called = calls.min(axis=0) >= 0
        frequencies = [
            pd.Series(calls[0, called & each]).mean() / 2 for each in (is_case, ~is_case)
        ]
        return [*frequencies, *effects_of(tests, calls)]

    @cache
    def flags(unit: Unit) -> str | None:
        return _flags(study, everyone, calls_of(unit)[:, everyone.null.people])

    rows = []
    for unit, splits in hits[["unit", "nominated_in"]].to_numpy():
        means = pd.DataFrame([measured(unit, split) for split in splits]).mean()
        cases, controls, effect, error, het, hom = means
        ratios = np.exp([effect, effect - Z_95 * error, effect + Z_95 * error, het, hom])
        rows.append([cases, controls, *ratios, flags(unit)])
    return pd.DataFrame(rows, index=hits.index, columns=DETAILS).astype({"flags": "str"})


def effects_of(tests: LikelihoodTests, calls: Calls) -> list[float]:
    """Log odds per ALT allele (for a pair, per product of them) with its error, then het and hom."""
    called = calls.min(axis=0) >= 0
    dosages = calls[:, called].T.astype(float)
    if len(calls) == 2:
        (effect,) = tests.effects(dosages.prod(axis=1, keepdims=True), dosages, called)
        return [*effect, np.nan, np.nan]
    (effect,) = tests.effects(dosages, called=called)
    classes = [Effect(np.nan, np.nan)] * 2
    if (dosages == 0).any():
        classes = tests.effects((dosages == [1, 2]).astype(float), called=called)
    return [*effect, *(each.log_odds_ratio for each in classes)]


def _flags(study: Study, tests: LikelihoodTests, calls: Calls) -> str | None:
    """Signs of a genotyping batch that follows status, which the held-out test cannot see."""
    called = calls.min(axis=0) >= 0
    evidence = {"missing calls differ by status": tests.test(~called[:, None] * 1.0, firth=True)}
    cohorts = study.participants.samples["cohort"].iloc[tests.null.people[called]]
    sizes = cohorts.value_counts()
    compared = sizes.index[sizes >= SMALLEST_COHORT_COMPARED][1:]
    dosages = calls[:, called].T.astype(float)
    effect = (dosages - dosages.mean(axis=0)).prod(axis=1, keepdims=True)
    by_cohort = effect * (cohorts.to_numpy()[:, None] == compared.to_numpy())
    given = np.hstack([dosages, dosages == 1, effect])
    evidence["effect differs between cohorts"] = tests.test(by_cohort, given, called)
    return "; ".join(flag for flag, value in evidence.items() if value > -np.log10(FLAG_P)) or None
