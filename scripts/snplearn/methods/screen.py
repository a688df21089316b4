"""Cut the variants to a few thousand by additive, genotypic and pairwise scans of fit people."""

import math
from typing import Any

import numpy as np
import pandas as pd

from snplearn.arrays import Array, Flags, Floats, Indices
from snplearn.discovery.loci import first_clear_of
from snplearn.genotypes.coding import Coding
from snplearn.genotypes.matrix import Genotypes
from snplearn.methods.view import View, ranked
from snplearn.parallel import spans
from snplearn.stats.cells import moments, pair_cells, variant_cells
from snplearn.stats.pair_scan import PairScan
from snplearn.stats.score_test import neg_log10_p

SHORTLIST = 5  # times the pairs that are kept
PAIRED_CALLS = 1 << 30  # held at once beside the anchors', at two bits each


def rank(views: list[View], settings: dict[str, Any], depth: int) -> list[pd.DataFrame]:
    """The kept variants, then the kept pairs. Importance is -log10 p."""
    return [_screen(view, settings) for view in views]


def _screen(view: View, settings: dict[str, Any]) -> pd.DataFrame:
    places = view.common(settings["min_maf"])
    if not len(places):
        return ranked(places, np.zeros(0))
    part = view.fit.in_store_order()
    genotypes, residual = view.genotypes_of(part, places), view.residual(part)
    additive, genotypic, codes = single_scans(genotypes, residual, view.threads)

    anchors = np.arange(len(places))
    if len(places) * (len(places) - 1) / 2 > settings["pair_budget"]:
        anchors = np.sort(_best(genotypic, settings["pair_budget"] // len(places)))
    first, second = _shortlist(
        view, genotypes, part.status == 1, places, anchors, SHORTLIST * settings["pairs"]
    )
    cells = pair_cells(genotypes, first, second, moments(residual)[1:], view.threads)
    half = _pair_statistic(cells, codes[first], codes[second]) / 2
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


def _shortlist(
    view: View, genotypes: Genotypes, is_case: Flags, places: Indices, anchors: Indices, keep: int
) -> tuple[Indices, Indices]:
    """The best pairs of an anchor with any variant. The others come a group at a time, to bound memory."""
    others = np.setdiff1d(np.arange(len(places)), anchors, assume_unique=True)
    found = []
    for span in spans(max(len(others), 1), max(PAIRED_CALLS // genotypes.people, 4 * len(anchors))):
        rows = np.sort(np.r_[anchors, others[span]])
        first, second, statistic = PairScan(genotypes.take(rows), is_case, view.threads).best(
            np.searchsorted(rows, anchors), first_clear_of(view.variants.iloc[places[rows]]), keep
        )
        found.append(ranked(rows[first], statistic, rows[second]))
    pairs = pd.concat(found).drop_duplicates(["place", "partner"])
    best = ranked(*(pairs[name].to_numpy() for name in ("place", "importance", "partner"))).head(
        keep
    )
    return best["place"].to_numpy(), best["partner"].to_numpy()


def _best(values: Floats, count: int) -> Indices:
    return np.argsort(-values, kind="stable")[:count]


def single_scans(
    genotypes: Genotypes, residual: Floats, threads: int
) -> tuple[Floats, Floats, Array]:
    """-log10 p of the 1-df and 2-df tests, and each variant's (2, 4) codes by call, missing last."""
    weights = moments(residual)

    def scan(span: slice) -> tuple[Floats, Array]:
        # Sums per genotype are all that both codes need.
        count, total, squares = variant_cells(genotypes.calls(span), weights)
        codes = Coding.of_counts(count).by_call()
        score = np.vecdot(codes[..., :3], total[:, None])
        # The larger of the two variances, since a rare class can make its own one too small.
        own = np.vecdot(codes[..., :3] ** 2, squares[:, None])
        pooled = np.vecdot(codes[..., :3] ** 2, count[:, None]) * weights[2].mean()
        return score**2 / np.maximum(np.maximum(own, pooled), 1e-9), codes

    chi2, codes = map(np.concatenate, zip(*genotypes.scan(scan, threads, "screen"), strict=True))
    return neg_log10_p(chi2[:, 0]), chi2.sum(axis=1) / (2 * math.log(10)), codes


def _pair_statistic(cells: Floats, first_codes: Array, second_codes: Array) -> Floats:
    """T of each pair, from its cells' sums of the residual and of its square."""
    u, v = first_codes[..., :3], second_codes[..., :3]
    score, variance = u @ cells[0] @ v.mT, u**2 @ cells[1] @ (v**2).mT
    statistic: Floats = (score**2 / (variance + 1e-12)).sum(axis=(1, 2))
    return statistic
