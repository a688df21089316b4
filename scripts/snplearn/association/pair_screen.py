"""The best pairs of many variants, by a quick test against a residual."""

import math

import numpy as np
import pandas as pd

from snplearn.association.loci import first_clear_of
from snplearn.association.pair_scan import PairScan
from snplearn.association.units import Ranking
from snplearn.core.arrays import Flags, Floats, Indices
from snplearn.core.parallel import spans
from snplearn.genotypes.matrix import Genotypes
from snplearn.genotypes.pair_cells import pair_cells
from snplearn.stats.cells import moments
from snplearn.stats.coding import Coding
from snplearn.traits.trait import Trait

SHORTLIST = 5  # times the pairs that are kept
PAIRED_CALLS = 1 << 30  # held at once beside the anchors', at two bits each


def anchors_within(budget: int, evidence: Floats) -> Indices:
    """The variants to pair with every other: all of them, or as many of the best as `budget` pairs allow."""
    if len(evidence) * (len(evidence) - 1) / 2 <= budget:
        return np.arange(len(evidence))
    return np.sort(np.argsort(-evidence, kind="stable")[: budget // len(evidence)])


def best_pairs(
    genotypes: Genotypes,
    variants: pd.DataFrame,
    trait: Trait,
    residual: Floats,
    *,
    anchors: Indices,
    keep: int,
    threads: int,
) -> tuple[Indices, Floats]:
    """The (pairs, 2) rows of the best pairs of an anchor with any variant, and their -log10 p."""
    high, low = trait.contrast(residual)
    compared = genotypes.for_people(np.flatnonzero(high | low))
    pairs = _shortlist(compared, variants, high[high | low], anchors, SHORTLIST * keep, threads)
    evidence = quick_pair_evidence(genotypes, pairs, residual, threads)
    best = np.argsort(-evidence, kind="stable")[:keep]
    return pairs[best], evidence[best]


def _shortlist(
    genotypes: Genotypes,
    variants: pd.DataFrame,
    is_case: Flags,
    anchors: Indices,
    keep: int,
    threads: int,
) -> Indices:
    """With no covariates. The variants that are no anchors come a group at a time, to bound memory."""
    others = np.setdiff1d(np.arange(len(variants)), anchors, assume_unique=True)
    group = max(PAIRED_CALLS // genotypes.sample_count, 4 * len(anchors))
    found = []
    for span in spans(max(len(others), 1), group):
        rows = np.sort(np.r_[anchors, others[span]])
        scan = PairScan(genotypes.take(rows), is_case, np.searchsorted(rows, anchors), threads)
        first, second, statistic = scan.best(first_clear_of(variants.iloc[rows]), keep)
        found.append((rows[np.c_[first, second]], statistic))
    pairs, statistics = map(np.concatenate, zip(*found, strict=True))
    pairs, earliest = np.unique(pairs, axis=0, return_index=True)  # two anchors meet in every group
    return Ranking().with_pairs(pairs, statistics[earliest]).pairs[:keep]


def quick_pair_evidence(
    genotypes: Genotypes, pairs: Indices, residual: Floats, threads: int
) -> Floats:
    """-log10 p of the scan's statistic T, from each cell's sums of the residual and of its square."""
    count, total, squares = pair_cells(
        genotypes, pairs[:, 0], pairs[:, 1], moments(residual), threads
    )
    u, v = (Coding.of_counts(count.sum(axis=other)).by_call()[..., :3] for other in (2, 1))
    score, variance = u @ total @ v.mT, u**2 @ squares @ (v**2).mT
    half = (score**2 / (variance + 1e-12)).sum(axis=(1, 2)) / 2
    evidence: Floats = (half - np.log1p(half)) / math.log(10)  # on 4 degrees of freedom
    return evidence
