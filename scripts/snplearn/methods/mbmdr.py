"""Model-based multifactor dimensionality reduction, of variants (1d) and screened pairs (2d)."""

from typing import Any

import numpy as np
import pandas as pd

from snplearn.arrays import Array, Floats, Indices, Weights
from snplearn.discovery.loci import best_per_locus
from snplearn.genotypes.matrix import Genotypes
from snplearn.methods.calibration import calibrate, platt
from snplearn.methods.view import Fitted, View, ranked
from snplearn.stats.cells import moments, pair_cells, variant_cells
from snplearn.stats.linear import residuals
from snplearn.stats.mbmdr import label_cells
from snplearn.stats.roc import auc

SIZES = [1, 2, 5, 10, 20, 50, 100, 200, 500]
LONG_LIST = 5000
PARTS = ["1d", "2d"]


def fit(view: View, settings: dict[str, Any]) -> Fitted:
    """Importance is the F statistic. Labels come from the data, so it is not F-distributed."""
    part = view.fit.in_store_order()
    everything, weights = view.genotypes.of(part.people), moments(view.residual(part))

    def tables(members: Indices) -> tuple[Floats, Floats]:
        """Each cell's share of the score, and each model's F."""
        if members.shape[1] == 1:
            counts, totals, squares = variant_cells(everything.calls(members[:, 0]), weights)
        else:
            cells = pair_cells(everything, members[:, 0], members[:, 1], weights, view.threads)
            counts, totals, squares = cells.reshape(3, len(members), 9)
        labels, statistic = label_cells(counts, totals, squares.sum(axis=1))
        return np.abs(labels) * totals / counts.clip(1), statistic

    scanned = everything.take(view.pool).scan(
        lambda span: tables(view.pool[span, None])[1], view.threads
    )
    singles = ranked(view.pool, np.concatenate(list(scanned))).head(LONG_LIST)
    pairs = ranked(view.pairs[:, 0], tables(view.pairs)[1], view.pairs[:, 1])
    chosen = {}
    for name, ranking, columns in zip(
        PARTS, (singles, pairs), (["place"], ["place", "partner"]), strict=True
    ):
        members = best_per_locus(ranking, view.variants).head(SIZES[-1])[columns].to_numpy()
        cells = tables(members)[0]
        size = _best_size(view, members, cells)
        members, cells = members[:size], cells[:size]
        # Each part is scaled by its worth, or pairs of pure noise would drown the variants.
        worth = platt(
            view, _terms(view.genotypes.of(view.validation.people), members, cells).sum(axis=0)
        )[1]
        chosen[name] = members, worth * cells

    places = np.unique(np.concatenate([members.ravel() for members, _ in chosen.values()]))
    saved = {"calibration": np.array([0.0, 1.0])}
    for name, (members, cells) in chosen.items():
        saved |= {f"variants_{name}": np.searchsorted(places, members), f"cells_{name}": cells}
    saved["calibration"] = calibrate(view, score(saved, view.genotypes_of(view.validation, places)))
    return Fitted(places, saved, pd.concat([singles, pairs]))


def _best_size(view: View, members: Indices, cells: Floats) -> int:
    if not len(members):
        return 0
    part = view.validation
    running = _terms(view.genotypes.of(part.people), members, cells).cumsum(axis=0)
    sizes = np.unique(np.minimum(SIZES, len(members)))
    adjusted = residuals(running[sizes - 1].T, part.covariates).T
    return int(sizes[np.argmax([auc(each, part.status == 1) for each in adjusted])])


def _terms(genotypes: Genotypes, members: Indices, cells: Floats) -> Array:
    """(models, people): the value of each person's cell, or 0 where a call is missing."""
    calls = genotypes.calls(members.ravel()).reshape(*members.shape, genotypes.people)
    cell = calls[:, 0] if members.shape[1] == 1 else 3 * calls[:, 0] + calls[:, 1]
    return np.take_along_axis(cells, cell.clip(0), axis=1) * (calls.min(axis=1) >= 0)


def parts(weights: Weights, genotypes: Genotypes) -> dict[str, Floats]:
    return {
        name: _terms(genotypes, weights[f"variants_{name}"], weights[f"cells_{name}"]).sum(axis=0)
        for name in PARTS
    }


def score(weights: Weights, genotypes: Genotypes) -> Floats:
    intercept, slope = weights["calibration"]
    log_odds: Floats = intercept + slope * sum(parts(weights, genotypes).values())
    return log_odds
