"""Cut the variants to a few thousand by additive, genotypic and pairwise scans of fit people."""

import math
from typing import Any

import numpy as np
import pandas as pd
from numba import njit

from snplearn.arrays import Array, Floats, Indices
from snplearn.discovery.loci import first_clear_of
from snplearn.genotypes.coding import Coding
from snplearn.genotypes.matrix import Genotypes
from snplearn.methods.view import View, ranked
from snplearn.parallel import parallel, spans
from snplearn.stats.pair_scan import PairScan
from snplearn.stats.score_test import neg_log10_p

SHORTLIST = 5  # times the pairs that are kept


def rank(views: list[View], settings: dict[str, Any], depth: int) -> list[pd.DataFrame]:
    """The kept variants, then the kept pairs. Importance is -log10 p."""
    return [_screen(view, settings) for view in views]


def _screen(view: View, settings: dict[str, Any]) -> pd.DataFrame:
    places = view.common(settings["min_maf"])
    if not len(places):
        return ranked(places, np.zeros(0))
    part = view.fit.in_store_order()
    genotypes, residual = view.genotypes_of(part, places), view.residual(part)
    additive, genotypic, codes = _single_scans(genotypes, residual, view.threads)

    anchors = np.arange(len(places))
    if len(places) * (len(places) - 1) / 2 > settings["pair_budget"]:
        anchors = np.sort(_best(genotypic, settings["pair_budget"] // len(places)))
    first, second, _ = PairScan(genotypes, part.status == 1, view.threads).best(
        anchors, first_clear_of(view.variants.iloc[places]), SHORTLIST * settings["pairs"]
    )
    half = adjusted_pair_statistic(genotypes, codes, residual, first, second, view.threads) / 2
    pair_evidence = (half - np.log1p(half)) / math.log(10)  # chi-square on 4 degrees of freedom
    best = _best(pair_evidence, settings["pairs"])
    first, second, pair_evidence = first[best], second[best], pair_evidence[best]

    # A pair's members rank by its evidence less the cost of searching so many more tests.
    evidence = np.maximum(additive, genotypic)
    for member in (first, second):
        np.maximum.at(evidence, member, pair_evidence - math.log10(max(len(anchors) / 2, 1)))
    singles = [_best(each, settings["variants"]) for each in (additive, genotypic)]
    kept = np.unique(np.concatenate([*singles, first, second]))
    pairs = ranked(places[first], pair_evidence, places[second])
    return pd.concat([ranked(places[kept], evidence[kept]), pairs], ignore_index=True)


def _best(values: Floats, count: int) -> Indices:
    return np.argsort(-values, kind="stable")[:count]


def _single_scans(
    genotypes: Genotypes, residual: Floats, threads: int
) -> tuple[Floats, Floats, Array]:
    """-log10 p of the 1-df and 2-df tests, and each variant's (2, 4) codes by call, missing last."""
    weights = np.array([np.ones(len(residual)), residual, residual**2], np.float32)

    def scan(span: slice) -> tuple[Floats, Array]:
        # Sums per genotype are all that both codes need.
        count, total, squares = _sums_by_call(genotypes.calls(span), weights)
        codes = Coding.of_counts(count).by_call()
        score = np.vecdot(codes[..., :3], total[:, None])
        # The larger of the two variances, since a rare class can make its own one too small.
        own = np.vecdot(codes[..., :3] ** 2, squares[:, None])
        pooled = np.vecdot(codes[..., :3] ** 2, count[:, None]) * weights[2].mean()
        return score**2 / np.maximum(np.maximum(own, pooled), 1e-9), codes

    chi2, codes = map(np.concatenate, zip(*genotypes.scan(scan, threads, "screen"), strict=True))
    return neg_log10_p(chi2[:, 0]), chi2.sum(axis=1) / (2 * math.log(10)), codes


@njit(cache=True, nogil=True, fastmath=True)
def _sums_by_call(calls: Array, weights: Array) -> Floats:
    """(weights, variants, 3)."""
    sums = np.empty((len(weights), len(calls), 3))
    for variant in range(len(calls)):
        for kind in range(len(weights)):
            none = one = two = zero = np.float32(0)
            for person in range(calls.shape[1]):
                call, weight = calls[variant, person], weights[kind, person]
                none += weight if call == 0 else zero
                one += weight if call == 1 else zero
                two += weight if call == 2 else zero
            sums[kind, variant, 0], sums[kind, variant, 1], sums[kind, variant, 2] = none, one, two
    return sums


def adjusted_pair_statistic(
    genotypes: Genotypes,
    codes: Array,
    residual: Floats,
    first: Indices,
    second: Indices,
    threads: int,
) -> Floats:
    """T of each pair, on the status residual and with missing calls at the mean."""

    def block(span: slice) -> Floats:
        one, other = first[span], second[span]
        calls = genotypes.calls(one), genotypes.calls(other)
        return _pair_statistic(*calls, codes[one], codes[other], residual.astype(np.float32))

    return np.concatenate([np.zeros(0), *parallel(block, spans(len(first), 256), threads)])


@njit(cache=True, nogil=True, fastmath=True)
def _pair_statistic(first: Array, second: Array, u: Array, v: Array, residual: Floats) -> Floats:
    statistic = np.zeros(len(first))
    for pair in range(len(first)):
        for a in range(2):
            for b in range(2):
                total = squares = np.float32(0)
                one, other = u[pair, a], v[pair, b]
                for person in range(len(residual)):
                    term = (
                        residual[person]
                        * _code(one, first[pair, person])
                        * _code(other, second[pair, person])
                    )
                    total += term
                    squares += term * term
                statistic[pair] += total**2 / (squares + 1e-12)
    return statistic


@njit(cache=True, inline="always")
def _code(by_call: Array, call: int) -> float:
    none, one, two, missing = by_call[0], by_call[1], by_call[2], by_call[3]
    return none if call == 0 else one if call == 1 else two if call == 2 else missing
