"""What is said about confirmed loci: names, effect sizes and warning flags."""

from functools import cache

import numpy as np
import pandas as pd

from snplearn.association.likelihood import Effect, LikelihoodTests
from snplearn.association.loci import locus_names
from snplearn.association.units import Unit
from snplearn.core.arrays import Calls, Indices
from snplearn.core.parallel import parallel
from snplearn.discovery.findings import Findings
from snplearn.discovery.held_out import held_out_tests
from snplearn.discovery.search import Search
from snplearn.stats.roc import Z_95

FLAG_P = 1e-3
SMALLEST_COHORT_COMPARED = 50


def name_loci(table: pd.DataFrame, variants: pd.DataFrame, kept: list[str]) -> pd.DataFrame:
    """Replace each unit with the names of its variant and any partner, and of their loci."""

    def places_of(column: str, member: int) -> Indices:
        """-1 for a variant's partner."""
        return np.array([(*unit.places, -1)[member] for unit in table[column]], int)

    def facts(column: str, member: int) -> pd.DataFrame:
        wanted = ["variant", "id", "gene", "known_locus", "frequency"]
        return variants.reindex(index=places_of(column, member), columns=wanted).set_axis(
            table.index
        )

    def locus(member: int) -> pd.Series[str]:
        leads = places_of("locus", member)
        names = locus_names(variants, leads)
        return pd.Series(names, table.index, "str").mask(leads < 0)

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


def describe_hits(search: Search, findings: Findings, hits: pd.DataFrame) -> pd.DataFrame:
    """Frequencies, effects and flags in all people. The last effect is in the test people of the
    splits that nominated the locus.
    """
    held_out = cache(lambda split: held_out_tests(search.study, split))
    trait = search.nulls.group.trait
    groups, effect = trait.groups if len(trait.groups) > 1 else {}, trait.kind.effect
    columns = [f"frequency_{name}" for name in groups] + [
        effect + end for end in ("", "_low", "_high", "_het", "_hom")
    ]

    def in_everyone(unit: Unit) -> list[object]:
        place, calls = unit.places[0], search.genotypes.calls(np.array(unit.places))
        called, tests = calls.min(axis=0) >= 0, search.nulls.tests_at(place)
        frequencies = [pd.Series(calls[0, called & each]).mean() / 2 for each in groups.values()]
        ratio = search.nulls.variance_ratio[place].clip(int(unit.is_pair))
        size, error, het, hom = np.array(effects_of(tests, calls)) / min(ratio, 1)
        margin = Z_95 * error * np.sqrt(ratio)
        shown = trait.kind.shown(np.array([size, size - margin, size + margin, het, hom]))
        return [*frequencies, *shown, _flags(search, findings, unit, calls)]

    @cache
    def effect_in(unit: Unit, split: int) -> float:
        genotypes = search.study.genotypes.for_people(held_out(split).null.people)
        return effects_of(held_out(split), genotypes.calls(np.array(unit.places)), classes=False)[0]

    units = list(dict.fromkeys(hits["unit"]))
    details = dict(zip(units, parallel(in_everyone, units, search.threads, "effects"), strict=True))
    rows = [
        [
            *details[unit],
            trait.kind.shown(
                pd.Series([effect_in(unit, split) for split in splits], dtype=float).mean()
            ),
        ]
        for unit, splits in hits[["unit", "nominated_in"]].to_numpy()
    ]
    return pd.DataFrame(
        rows, index=hits.index, columns=[*columns, "flags", f"{effect}_held_out"]
    ).astype({"flags": "str"})


def effects_of(tests: LikelihoodTests, calls: Calls, classes: bool = True) -> list[float]:
    """The effect per ALT allele (for a pair, per product of them) with its error, then het and hom."""
    called = calls.min(axis=0) >= 0
    dosages, genotypes = calls[:, called].T.astype(float), [Effect(np.nan, np.nan)] * 2
    (effect,) = tests.effects(
        dosages.prod(axis=1, keepdims=True), dosages if len(calls) == 2 else None, called
    )
    if classes and len(calls) == 1 and (dosages == 0).any():
        genotypes = tests.effects((dosages == [1, 2]).astype(float), called=called)
    return [tests.null.trait.unit * each for each in (*effect, *(each.size for each in genotypes))]


def _flags(search: Search, findings: Findings, unit: Unit, calls: Calls) -> str | None:
    """Signs of a genotyping batch that were too weak to keep the finding out."""
    place, called = unit.places[0], calls.min(axis=0) >= 0
    cohorts = search.study.participants.samples["cohort"].iloc[search.nulls.group.people[called]]
    sizes = cohorts.value_counts()
    compared = sizes.index[sizes >= SMALLEST_COHORT_COMPARED][1:]
    dosages = calls[:, called].T.astype(float)
    effect = (dosages - dosages.mean(axis=0)).prod(axis=1, keepdims=True)
    by_cohort = effect * (cohorts.to_numpy()[:, None] == compared.to_numpy())
    given = np.hstack([dosages, dosages == 1, effect])
    differs = search.nulls.tests_at(place).test(by_cohort, given, called) > -np.log10(FLAG_P)
    flags = [findings.doubts[member] for member in unit.places if member in findings.doubts]
    flags += [
        "missing calls differ by status"
        if search.kind.has_cases
        else "missing calls follow the trait"
    ] * findings.artefacts.missing_calls_follow_trait(place, called)
    return "; ".join(flags + ["effect differs between cohorts"] * bool(differs)) or None
