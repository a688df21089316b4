"""What is said about confirmed loci: names, effect sizes and warning flags."""

from functools import cache

import numpy as np
import pandas as pd

from snplearn.arrays import Calls, Indices
from snplearn.cohort.study import Study
from snplearn.discovery.confirm import HeldOut
from snplearn.genotypes import apoe
from snplearn.methods.view import NO_PARTNER
from snplearn.stats.genotypic import Associations, Effect
from snplearn.stats.roc import Z_95

FLAG_P = 1e-3
SMALLEST_COHORT_COMPARED = 50
DETAILS = [
    *["frequency_cases", "frequency_controls", "odds_ratio", "odds_ratio_low", "odds_ratio_high"],
    *["odds_ratio_het", "odds_ratio_hom", "flags"],
]


def name_loci(table: pd.DataFrame, variants: pd.DataFrame, kept: list[str]) -> pd.DataFrame:
    """Replace places with names. The APOE region is the locus APOE; others take their lead's place."""

    def facts(places: "pd.Series[int]") -> pd.DataFrame:
        wanted = ["variant", "id", "gene", "known_locus", "frequency", "chrom", "pos"]
        return variants.reindex(index=places, columns=wanted).set_axis(table.index)

    def locus(places: "pd.Series[int]") -> "pd.Series[str]":
        lead = facts(places)
        names = lead["chrom"] + ":" + lead["pos"].astype("Int64").astype("str")
        return names.mask(np.isin(places, np.flatnonzero(apoe.in_region(variants))), "APOE")

    own, partner = facts(table["place"]), facts(table["partner"])
    return table[["method"]].assign(
        variant=own["variant"],
        partner=partner["variant"],
        **table[kept],
        locus=locus(table["locus"]),
        **own[["gene", "known_locus", "id", "frequency"]],
        novel=own["known_locus"].isna().astype("boolean").where(own["gene"].notna()),
        partner_locus=locus(table["partner_locus"]),
        **partner[["gene", "known_locus", "id", "frequency"]].add_prefix("partner_"),
    )


def describe_hits(study: Study, hits: pd.DataFrame) -> pd.DataFrame:
    """DETAILS, averaged over the test people of the splits that nominated each hit."""
    cohort, held_out = study.cohort, cache(lambda split: HeldOut.of(study, split))
    unrelated = np.flatnonzero(cohort.people["unrelated"])
    everyone = Associations(cohort.status[unrelated], cohort.covariates[unrelated])

    @cache
    def calls_of(place: int, partner: int) -> Calls:
        return study.genotypes.calls(
            np.array([place] if partner == NO_PARTNER else [place, partner])
        )

    @cache
    def measured(place: int, partner: int, split: int) -> list[float]:
        test = held_out(split)
        calls, status = calls_of(place, partner)[:, test.people], cohort.status[test.people]
        called = calls.min(axis=0) >= 0
        frequencies = [pd.Series(calls[0, called & (status == s)]).mean() / 2 for s in (1, 0)]
        return [*frequencies, *effects_of(test.associations, calls)]

    @cache
    def flags(place: int, partner: int) -> str | None:
        return _flags(study, everyone, unrelated, calls_of(place, partner)[:, unrelated])

    rows = []
    for place, partner, splits in hits[["place", "partner", "nominated_in"]].to_numpy():
        means = pd.DataFrame([measured(place, partner, split) for split in splits]).mean()
        cases, controls, effect, error, het, hom = means
        ratios = np.exp([effect, effect - Z_95 * error, effect + Z_95 * error, het, hom])
        rows.append([cases, controls, *ratios, flags(place, partner)])
    return pd.DataFrame(rows, index=hits.index, columns=DETAILS).astype({"flags": "str"})


def effects_of(associations: Associations, calls: Calls) -> list[float]:
    """Log odds per ALT allele (for a pair, per product of them) with its error, then het and hom."""
    called = calls.min(axis=0) >= 0
    dosages = calls[:, called].T.astype(float)
    if len(calls) == 2:
        (effect,) = associations.effects(dosages.prod(axis=1, keepdims=True), dosages, called)
        return [*effect, np.nan, np.nan]
    (effect,) = associations.effects(dosages, called=called)
    classes = [Effect(np.nan, np.nan)] * 2
    if (dosages == 0).any():
        classes = associations.effects((dosages == [1, 2]).astype(float), called=called)
    return [*effect, *(each.log_odds_ratio for each in classes)]


def _flags(study: Study, associations: Associations, people: Indices, calls: Calls) -> str | None:
    """Signs of a genotyping batch that follows status, which the held-out test cannot see."""
    called = calls.min(axis=0) >= 0
    evidence = {
        "missing calls differ by status": associations.test(~called[:, None] * 1.0, firth=True)
    }
    cohorts = study.cohort.people["cohort"].iloc[people[called]]
    sizes = cohorts.value_counts()
    compared = sizes.index[sizes >= SMALLEST_COHORT_COMPARED][1:]
    dosages = calls[:, called].T.astype(float)
    effect = (dosages - dosages.mean(axis=0)).prod(axis=1, keepdims=True)
    by_cohort = effect * (cohorts.to_numpy()[:, None] == compared.to_numpy())
    given = np.hstack([dosages, dosages == 1, effect])
    evidence["effect differs between cohorts"] = associations.test(by_cohort, given, called)
    return "; ".join(flag for flag, value in evidence.items() if value > -np.log10(FLAG_P)) or None
