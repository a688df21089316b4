"""Which variants of a locus could be its causes."""

import math
from collections.abc import Iterator

import numpy as np
import pandas as pd
from scipy.special import softmax

from snplearn.association.loci import locus_names
from snplearn.association.pair_screen import quick_pair_evidence
from snplearn.core.arrays import Array, Floats, Indices
from snplearn.discovery.findings import Findings, Locus
from snplearn.discovery.search import Given, Search
from snplearn.stats.coding import centred, mean_dosage
from snplearn.stats.single_effects import credible_set, fit_single_effects

MOST_VARIANTS = 2000
MOST_CALLS = 1 << 27  # held at once, as floats
FEWEST_VARIANTS = 250
JUDGED_FOR_PURITY = 100
FALSE_SIGNAL = 0.01  # the chance of any false second signal, shared between the loci's variants
COLUMNS = {"locus": "str", "signal": "int", "variant": "str", "pip": "float", "purity": "float"}


def credible_sets(search: Search, findings: Findings) -> pd.DataFrame:
    """A row per signal and variant in its 95% set, with the set's purity: the least |r| within it."""
    tables = [pd.DataFrame(columns=list(COLUMNS))]
    for locus in findings.loci:
        places = _region(search, findings, locus)
        if not locus.signals:
            signals = _of_pair_member(search, findings, locus, places)
        elif locus.signals[0].is_genotypic:
            signals = _of_genotypic(search, findings, locus, places)
        else:
            signals = _of_additive(search, findings, locus, places)
        for number, (chances, pip) in enumerate(signals, 1):
            rows = credible_set(chances)
            facts = {
                "locus": locus_names(search.variants, np.array([locus.lead]))[0],
                "signal": number,
            }
            names = search.variants["variant"].to_numpy()[places[rows]]
            purity = search.purity(places[rows][:JUDGED_FOR_PURITY])
            values = {
                "variant": names,
                "pip": pip[rows].round(6),
                "purity": purity,
            }
            tables.append(pd.DataFrame(facts | values))
    return pd.concat([table.astype(COLUMNS) for table in tables], ignore_index=True)


def _region(search: Search, findings: Findings, locus: Locus) -> Indices:
    """The variants near its signals or between its members. Of too many, the most associated stay."""
    inside = np.any([search.near(place) for place in locus.anchors], axis=0)
    inside[min(locus.members) : max(locus.members) + 1] = True
    inside[[place for other in findings.loci if other is not locus for place in other.members]] = (
        False
    )
    inside[list(findings.rejected)] = False
    places = search.places[inside[search.places]]
    if locus.signals and not locus.signals[0].is_genotypic:
        rank = search.additive[places]
    else:
        rank = search.r2(locus.lead, places)
    most = np.clip(MOST_CALLS // len(search.nulls.group), FEWEST_VARIANTS, MOST_VARIANTS)
    return np.union1d(places[np.argsort(-rank, kind="stable")[:most]], locus.anchors)


def _of_additive(
    search: Search, findings: Findings, locus: Locus, places: Indices
) -> Iterator[tuple[Floats, Floats]]:
    """Each signal's chances and PIPs. A further effect counts if it passes given the stronger ones."""
    others = findings.signals_beside(locus.lead, without=locus)
    tests = search.given(locus.lead, others)
    rows, trait = _unit_dosages(tests, places), tests.null.whitened_trait.astype(float)
    # A variance ratio under 1 stands for so many more people.
    people = len(trait) / np.mean(search.nulls.variance_ratio[places])
    spread = np.average(trait**2, weights=tests.null.weights) * len(trait) / people
    correlation = (rows @ rows.T).astype(float)
    np.fill_diagonal(correlation, 1)
    effects = fit_single_effects(rows @ trait / math.sqrt(spread), correlation, round(people))
    within_loci = math.log10(len(places) * len(findings.loci) / FALSE_SIGNAL)
    causes: list[int] = []
    for chances in effects.chances:
        best = int(places[chances.argmax()])
        needed = min(search.threshold(np.array([best]), False)[0], within_loci)
        if not causes or search.given(best, others + causes).exact(best, False) >= needed:
            causes.append(best)
            yield chances, effects.pip


def _unit_dosages(tests: Given, places: Indices) -> Array:
    values = tests.genotypes.exact(places)
    rows = tests.null.whitened(centred(values, mean_dosage(values)))
    rows /= np.linalg.norm(rows, axis=1, keepdims=True).clip(1e-3)
    return rows


def _of_genotypic(
    search: Search, findings: Findings, locus: Locus, places: Indices
) -> Iterator[tuple[Floats, Floats]]:
    """One cause for each signal, by the test that found it, given all the others."""
    for signal in locus.signals:
        others = [place for place in findings.signals_beside(locus.lead) if place != signal.place]
        chances = softmax(
            math.log(10) * search.given(signal.place, others).quick(places, signal.is_genotypic)
        )
        yield chances, chances


def _of_pair_member(
    search: Search, findings: Findings, locus: Locus, places: Indices
) -> Iterator[tuple[Floats, Floats]]:
    """One cause, by each variant's interaction with the partner in the locus's strongest pair."""
    pair = next(test for leads, test in findings.by_locus.items() if locus.lead in leads.places)
    partner = next(place for place in pair.unit.places if place not in locus.members)
    pairs = np.c_[places, np.full(len(places), partner)]
    evidence = quick_pair_evidence(search.genotypes, pairs, search.residual, search.threads)
    chances = softmax(math.log(10) * evidence)
    yield chances, chances
