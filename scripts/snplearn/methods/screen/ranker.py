"""Cut the variants to a few thousand by additive, genotypic and pairwise scans of fit people."""

import math

import numpy as np

from snplearn.association.loci import first_clear_of
from snplearn.association.pair_scan import PairScan
from snplearn.association.scans import single_scans
from snplearn.association.units import Ranking
from snplearn.core.arrays import Array, Flags, Floats, Indices
from snplearn.core.parallel import spans
from snplearn.genotypes.matrix import Genotypes
from snplearn.genotypes.pair_cells import pair_cells
from snplearn.methods.screen.settings import ScreenSettings
from snplearn.methods.view import View
from snplearn.stats.cells import moments
from snplearn.traits.case_control import cases_of

SHORTLIST = 5  # times the pairs that are kept
PAIRED_CALLS = 1 << 30  # held at once beside the anchors', at two bits each


def rank(views: list[View], settings: ScreenSettings, depth: int) -> list[Ranking]:
    """The kept variants and pairs. Importance is -log10 p."""
    return [_screen(view, settings) for view in views]


def _screen(view: View, settings: ScreenSettings) -> Ranking:
    places = view.common(settings.min_maf)
    if not len(places):
        return Ranking()
    part = view.fit.in_store_order()
    genotypes, residual = view.genotypes_of(part, places), view.null.residual(part)
    additive, genotypic, codes = single_scans(genotypes, residual, view.threads)

    anchors = np.arange(len(places))
    if len(places) * (len(places) - 1) / 2 > settings.pair_budget:
        anchors = np.sort(_best(genotypic, settings.pair_budget // len(places)))
    first, second = _shortlist(
        view, genotypes, cases_of(part.trait), places, anchors, SHORTLIST * settings.pairs
    )
    cells = pair_cells(genotypes, first, second, moments(residual)[1:], view.threads)
    half = _pair_statistic(cells, codes[first], codes[second]) / 2
    pair_evidence = (half - np.log1p(half)) / math.log(10)  # chi-square on 4 degrees of freedom
    best = _best(pair_evidence, settings.pairs)
    first, second, pair_evidence = first[best], second[best], pair_evidence[best]

    # A pair's members rank by its evidence less the cost of searching so many more tests.
    evidence = np.maximum(additive, genotypic)
    for member in (first, second):
        np.maximum.at(evidence, member, pair_evidence - math.log10(max(len(anchors) / 2, 1)))
    singles = [_best(each, settings.variants) for each in (additive, genotypic)]
    kept = np.unique(np.concatenate([*singles, first, second]))
    return Ranking.by_importance(places[kept], evidence[kept]).with_pairs(
        places[np.c_[first, second]], pair_evidence
    )


def _shortlist(
    view: View, genotypes: Genotypes, is_case: Flags, places: Indices, anchors: Indices, keep: int
) -> tuple[Indices, Indices]:
    """The best pairs of an anchor with any variant. The others come a group at a time, to bound memory."""
    others = np.setdiff1d(np.arange(len(places)), anchors, assume_unique=True)
    found = []
    for span in spans(
        max(len(others), 1), max(PAIRED_CALLS // genotypes.sample_count, 4 * len(anchors))
    ):
        rows = np.sort(np.r_[anchors, others[span]])
        first, second, statistic = PairScan(genotypes.take(rows), is_case, view.threads).best(
            np.searchsorted(rows, anchors), first_clear_of(view.variants.iloc[places[rows]]), keep
        )
        found.append((rows[np.c_[first, second]], statistic))
    pairs, statistics = map(np.concatenate, zip(*found, strict=True))
    pairs, earliest = np.unique(pairs, axis=0, return_index=True)  # two anchors meet in every group
    best = Ranking().with_pairs(pairs, statistics[earliest]).pairs[:keep]
    return best[:, 0], best[:, 1]


def _best(values: Floats, count: int) -> Indices:
    return np.argsort(-values, kind="stable")[:count]


def _pair_statistic(cells: Floats, first_codes: Array, second_codes: Array) -> Floats:
    """T of each pair, from its cells' sums of the residual and of its square."""
    u, v = first_codes[..., :3], second_codes[..., :3]
    score, variance = u @ cells[0] @ v.mT, u**2 @ cells[1] @ (v**2).mT
    statistic: Floats = (score**2 / (variance + 1e-12)).sum(axis=(1, 2))
    return statistic
