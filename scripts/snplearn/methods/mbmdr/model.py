"""Model-based multifactor dimensionality reduction, of variants (1d) and screened pairs (2d)."""

import math
from functools import partial

import numpy as np

from snplearn.association.loci import best_per_locus
from snplearn.association.units import Ranking
from snplearn.core.arrays import Array, Floats, Indices, Weights
from snplearn.genotypes.matrix import Genotypes
from snplearn.genotypes.pair_cells import pair_cells
from snplearn.methods.calibration import calibrate, platt
from snplearn.methods.mbmdr.labels import label_cells
from snplearn.methods.mbmdr.settings import MbmdrSettings
from snplearn.methods.results import Fitted
from snplearn.methods.view import View
from snplearn.stats.cells import moments, variant_cells
from snplearn.stats.linear import residuals

SIZES = [1, 2, 5, 10, 20, 50, 100, 200, 500]
LONG_LIST = 5000
PARTS = ["1d", "2d"]


def fit(view: View, settings: MbmdrSettings) -> Fitted:
    """Importance is the F statistic. Labels come from the data, so it is not F-distributed."""
    part = view.fit.in_store_order()
    everything, weights = view.genotypes.for_people(part.people), moments(view.null.residual(part))

    def tables(members: Indices) -> tuple[Floats, Floats]:
        """Each cell's share of the score, and each model's F."""
        if members.shape[1] == 1:
            counts, totals, squares = variant_cells(everything.calls(members[:, 0]), weights)
        else:
            cells = pair_cells(everything, members[:, 0], members[:, 1], weights, view.threads)
            counts, totals, squares = cells.reshape(3, len(members), 9)
        labels, statistic = label_cells(counts, totals, squares.sum(axis=1))
        return np.abs(labels) * totals / counts.clip(1), statistic

    scanned = everything.take(view.snp_set).scan(
        lambda span: tables(view.snp_set[span, None])[1], view.threads
    )
    ranking = Ranking.by_importance(view.snp_set, np.concatenate(list(scanned))).head(LONG_LIST)
    ranking = ranking.with_pairs(view.pairs, tables(view.pairs)[1])
    chosen = {}
    for name, units in zip(PARTS, (ranking.places[:, None], ranking.pairs), strict=True):
        members = units[best_per_locus(units, view.variants)[: SIZES[-1]]]
        cells = tables(members)[0]
        size = math.ceil(view.tuned(f"{name} size", partial(_best_size, view, members, cells)))
        members, cells = members[:size], cells[:size]
        # Each part is scaled by its worth, or pairs of pure noise would drown the variants.
        worth = view.tuned(f"{name} worth", partial(_worth, view, members, cells))
        chosen[name] = members, worth * cells

    places = np.unique(np.concatenate([members.ravel() for members, _ in chosen.values()]))
    saved = {"calibration": np.array([0.0, 1.0]), "mean": view.coarse_means(places)}
    for name, (members, cells) in chosen.items():
        saved |= {f"variants_{name}": np.searchsorted(places, members), f"cells_{name}": cells}
    saved["calibration"] = calibrate(view, score(saved, view.genotypes_of(view.validation, places)))
    parts = {} if view.lessons else _parts(saved, view.genotypes.take(places).for_people(view.test))
    return Fitted(places, saved, ranking, parts=parts)


def _best_size(view: View, members: Indices, cells: Floats) -> int:
    if not len(members):
        return 0
    part = view.validation
    running = _terms(view.genotypes.for_people(part.people), members, cells).cumsum(axis=0)
    sizes = np.unique(np.minimum(SIZES, len(members)))
    adjusted = residuals(running[sizes - 1].T, part.covariates).T
    return int(sizes[np.argmax(list(map(part.trait.discrimination, adjusted)))])


def _worth(view: View, members: Indices, cells: Floats) -> float:
    terms = _terms(view.genotypes.for_people(view.validation.people), members, cells)
    return float(platt(view, view.validation, terms.sum(axis=0))[1])


def _terms(genotypes: Genotypes, members: Indices, cells: Floats) -> Array:
    """(models, people): the value of each person's cell, or 0 where a call is missing."""
    calls = genotypes.calls(members.ravel()).reshape(*members.shape, genotypes.sample_count)
    cell = calls[:, 0] if members.shape[1] == 1 else 3 * calls[:, 0] + calls[:, 1]
    return np.take_along_axis(cells, cell.clip(0), axis=1) * (calls.min(axis=1) >= 0)


def _parts(weights: Weights, genotypes: Genotypes) -> dict[str, Floats]:
    return {
        name: _terms(genotypes, weights[f"variants_{name}"], weights[f"cells_{name}"]).sum(axis=0)
        for name in PARTS
    }


def score(weights: Weights, genotypes: Genotypes) -> Floats:
    intercept, slope = weights["calibration"]
    log_odds: Floats = intercept + slope * sum(_parts(weights, genotypes).values())
    return log_odds
