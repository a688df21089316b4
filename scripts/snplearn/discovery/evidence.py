"""Exact tests in all people, of every variant and pair that could be a finding."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from scipy.special import ndtri_exp

from snplearn.association.pair_screen import quick_pair_evidence
from snplearn.association.units import Unit
from snplearn.core.arrays import Floats, Indices
from snplearn.core.parallel import parallel
from snplearn.discovery.search import Search

SLACK = 2.5  # in -log10 p: a quick test this far under the threshold still earns an exact one
LEAST_DOMINANCE = 4  # chi-square; with less, the additive test has the better corrected p


@dataclass
class Tested:
    unit: Unit
    evidence: str  # the family of its test
    neg_log10_p: float
    strength: float  # -log10 of the corrected p, and negative where that would be above 1
    passes: bool
    reason: str | None = None  # why it is no finding, although it passed

    @classmethod
    def of(cls, unit: Unit, evidence: str, neg_log10_p: float, search: Search) -> Tested:
        family = search.families[evidence]
        return cls(
            unit, evidence, neg_log10_p, neg_log10_p - family.cost, neg_log10_p >= family.threshold
        )

    @property
    def place(self) -> int:
        return self.unit.places[0]

    @property
    def is_genotypic(self) -> bool:
        return self.evidence == "genotypic"


def strongest_first(tested: Iterable[Tested]) -> list[Tested]:
    # Rounding keeps variants in perfect LD tied, whatever blocks they were tested in.
    return sorted(
        tested, key=lambda each: (not each.passes, -float(f"{each.strength:.5g}"), each.unit)
    )


def variant_tests(search: Search, dominance: Floats, wanted: Indices) -> list[Tested]:
    """The better of each promising or `wanted` variant's additive and genotypic tests."""
    additive, genotypic = (search.families[name] for name in ("additive", "genotypic"))
    common = search.common[dominance[search.common] > LEAST_DOMINANCE]
    chi2 = ndtri_exp(-math.log(10) * search.additive[common] - math.log(2)) ** 2 + dominance[common]
    promising = common[chi2 / (2 * math.log(10)) > genotypic.threshold - SLACK].tolist()
    exact = parallel(
        lambda place: search.given(place, []).exact(place, True),
        promising,
        search.threads,
        "genotypic",
    )
    tests = [
        Tested.of(Unit((place,)), "genotypic", p, search)
        for place, p in zip(promising, exact, strict=True)
    ]
    passing = search.places[
        search.additive[search.places] >= search.threshold(search.places, False)
    ]
    places = np.union1d(np.r_[passing, promising], wanted).astype(int)
    for place, p, passes in zip(
        places.tolist(), search.additive[places], np.isin(places, passing), strict=True
    ):
        tests.append(Tested(Unit((place,)), "additive", p, p - additive.cost, bool(passes)))
    best: dict[Unit, Tested] = {}
    for each in strongest_first(tests):
        best.setdefault(each.unit, each)
    return list(best.values())


def pair_tests(search: Search, pairs: Indices) -> list[Tested]:
    """The promising ones of some (pairs, 2) places. Only common variants are in the family."""
    pairs = np.unique(pairs[np.isin(pairs, search.common).all(axis=1)], axis=0)
    quick = quick_pair_evidence(search.genotypes, pairs, search.residual, search.threads)

    def test(pair: Indices) -> Tested:
        p = search.nulls.tests_at(pair[0]).pair(*search.genotypes.calls(pair))
        return Tested.of(Unit(tuple(pair.tolist())), "pair", p, search)

    promising = pairs[quick > 0.8 * search.families["pair"].threshold - SLACK]
    return strongest_first(parallel(test, promising, search.threads, "pairs"))
