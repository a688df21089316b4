"""Pairs as findings. Each is tested given the loci and the stronger pairs, which sharpens the test too."""

from dataclasses import replace

import numpy as np

from snplearn.association.conditional import beside, both_codes
from snplearn.association.likelihood import LikelihoodTests, products
from snplearn.association.units import Unit
from snplearn.core.arrays import Floats
from snplearn.discovery.evidence import SLACK, Tested, strongest_first
from snplearn.discovery.findings import EXPLAINED_SHARE, FOLLOWS, Findings, Locus
from snplearn.discovery.search import Search

MOST_SIGNALS, MOST_PAIRS = 20, 5  # of other chromosomes, that a pair is tested given
PAIRED_R2 = 0.01  # above this, two variants' product can stand in for a third that is not typed
IN_LD = "its members are in LD"
BY_COVARIATES = "a member's own effect differs by cohort, ancestry or a covariate"
BY_SCALE = "the scale of the trait could explain it"
BAD_MEMBER = "a member shows signs of a genotyping batch"


def add_pairs(search: Search, findings: Findings, pairs: list[Tested]) -> list[Tested]:
    """Take the pairs from the strongest down. Returns each one's last test, with any `reason`."""
    least = search.families["pair"].threshold - SLACK
    return [_add(search, findings, pair) if pair.neg_log10_p > least else pair for pair in pairs]


def _add(search: Search, findings: Findings, pair: Tested) -> Tested:
    first, second = places = pair.unit.places
    loci = [findings.home_of(place) or Locus([place]) for place in places]
    leads = Unit(tuple(sorted(locus.lead for locus in loci)))
    if findings.rejected & {first, second}:
        return _turned_away(pair, BAD_MEMBER)
    if loci[0] is loci[1] or (
        search.on_one_chromosome(first, second)
        and search.r2(first, np.array([second]))[0] > PAIRED_R2
    ):
        return _turned_away(pair, IN_LD)
    if leads not in findings.by_locus:
        tests = _given_stronger(search, findings, pair.unit)
        calls = search.genotypes.calls(np.array(places))
        alone, pair = pair, Tested.of(pair.unit, "pair", tests.pair(*calls), search)
        if not pair.passes:
            return replace(pair, reason=FOLLOWS if alone.passes else None)
        # A variant whose effect differs by ancestry would pair with every marker of ancestry.
        adjusted = tests.pair(
            calls[0], calls[1], search.study.participants.covariates[search.nulls.group.people]
        )
        needed = search.families["pair"].threshold
        if adjusted < min(needed, (1 - EXPLAINED_SHARE) * pair.neg_log10_p):
            return replace(Tested.of(pair.unit, "pair", adjusted, search), reason=BY_COVARIATES)
        if (
            not tests.null.trait.kind.has_cases
            and (robust := tests.pair_on_any_scale(*calls)) < needed
        ):
            return replace(Tested.of(pair.unit, "pair", robust, search), reason=BY_SCALE)
        findings.by_locus[leads] = pair
    for locus, place in zip(loci, places, strict=True):
        findings.loci += [locus] * (locus not in findings.loci)
        locus.members += [place] * (place not in locus.members)
    return pair


def _turned_away(pair: Tested, reason: str) -> Tested:
    return replace(pair, reason=reason) if pair.passes else pair


def _given_stronger(search: Search, findings: Findings, pair: Unit) -> LikelihoodTests:
    def codes(*places: int) -> Floats:
        return both_codes(search.genotypes.exact(np.array(places)))

    first, second = pair.places
    strongest = strongest_first(signal for locus in findings.loci for signal in locus.signals)
    signals = {signal.place for signal in strongest[:MOST_SIGNALS]}
    signals |= {*findings.signals_beside(first), *findings.signals_beside(second)}
    terms = [codes(place) for place in sorted(signals - {first, second})]
    stronger = [test.unit.places for test in findings.by_locus.values() if test.unit.is_pair]
    for rank, places in enumerate(stronger):
        if rank < MOST_PAIRS or all(
            map(search.on_one_chromosome, places, pair.places, strict=True)
        ):
            terms += [codes(*places), products(codes(places[0]), codes(places[1]))]
    everyone = np.ones(len(search.nulls.group), bool)
    null = (
        beside(search.nulls.at(first), np.hstack(terms), everyone)
        if terms
        else search.nulls.at(first)
    )
    return search.nulls.tests_at(first, null)
