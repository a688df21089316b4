"""The trait's regression, which adds one term at a time: a dosage, a dominance code, a pair or a gene."""

import math
from dataclasses import replace

import numpy as np
import pandas as pd

from snplearn.association.units import Ranking
from snplearn.core.arrays import Array, Floats, Indices, Weights
from snplearn.core.parallel import spans
from snplearn.genotypes.matrix import Genotypes
from snplearn.methods.calibration import calibrate
from snplearn.methods.results import Fitted
from snplearn.methods.stepwise.settings import StepwiseSettings
from snplearn.methods.view import View
from snplearn.stats.coarsening import levels_for_size
from snplearn.stats.coding import Coding
from snplearn.stats.linear import with_intercept

SHORTLIST = 200
STEPS_PER_SHORTLIST = 10
VALUES_AT_ONCE = 1 << 19  # they stay in the cache
DOMINANCE_COST = 2.0  # of chi-square: most effects are additive
RIDGE = 1.0

# A term is a row of (variant, code, partner, code), whose partner is ALONE unless it is a product.
ALONE = -1


def fit(view: View, settings: StepwiseSettings) -> Fitted:
    """Importance is the log odds per standard deviation of a variant's, or a pair's, terms."""
    view = replace(view, places=np.r_[view.places, view.promising_burdens(settings.genes)])
    values, checking = (view.genotypes_of(part).exact() for part in (view.fit, view.validation))
    at_once = max(VALUES_AT_ONCE // len(view.fit), 4)
    blocks = [Coding.learn(values[span]) for span in spans(len(values), at_once)]
    coding = Coding(*map(np.concatenate, zip(*blocks, strict=True)))
    coding = coding.coarse(levels_for_size(settings.terms, values.shape[1]))
    terms, cost = _candidates(view)
    trait, offset = view.fit.trait, view.null.offset(view.fit)

    # The final fit has no validation people, so it takes as many terms as the splits did.
    size = view.lessons and math.ceil(np.median(view.lessons.choices["terms"]))
    chosen: list[int] = []
    design, checked = np.ones((len(view.fit), 1)), np.ones((checking.shape[1], 1))
    coefficients: Floats = np.zeros(0)
    best = (math.inf, coefficients)
    while True:
        ridge = np.r_[1e-8, np.full(len(chosen), RIDGE)]
        coefficients = trait.regress(
            design, offset=offset, ridge=ridge, start=np.r_[coefficients, 0]
        ).coefficients
        loss = float(
            view.validation.trait.loss(checked @ coefficients + view.null.offset(view.validation))
        )
        if size or loss < best[0] or len(chosen) == 1:  # a model has at least one term
            best = (loss, coefficients)
        if len(chosen) >= min(
            size or settings.terms, len(terms), len(best[1]) - 1 + settings.patience
        ):
            break
        current = design @ coefficients + offset
        residual, variance = np.array(
            [trait.residual(current), trait.variance(current)], np.float32
        )
        if len(chosen) % STEPS_PER_SHORTLIST == 0:
            gains = [
                _chi2(_columns(terms[s], values, coding), residual, variance)
                for s in spans(len(terms), at_once)
            ]
            merit = np.concatenate(gains) - cost
            merit[chosen] = -np.inf
            shortlist = np.argsort(-merit, kind="stable")[:SHORTLIST]
            columns = _columns(terms[shortlist], values, coding)
        merit = np.where(
            np.isin(shortlist, chosen),
            -np.inf,
            _chi2(columns, residual, variance) - cost[shortlist],
        )
        chosen.append(shortlist[merit.argmax()])
        design = np.c_[design, columns[merit.argmax()]]
        checked = np.c_[checked, _columns(terms[chosen[-1:]], checking, coding)[0]]

    coefficients = best[1]
    size = len(coefficients)
    view.choices["terms"] = size - 1
    intercept, slope = calibrate(view, checked[:, 1:size] @ coefficients[1:])
    spread = design[:, 1:size].std(axis=0) / slope  # so that importance is that of the fit
    return _fitted(
        view, terms[chosen[: size - 1]], np.r_[intercept, slope * coefficients[1:]], coding, spread
    )


def score(weights: Weights, genotypes: Genotypes) -> Floats:
    columns = _columns(weights["terms"], genotypes.exact(), Coding.saved_in(weights))
    log_odds: Floats = with_intercept(columns.T) @ weights["coefficients"]
    return log_odds


def _candidates(view: View) -> tuple[Indices, Floats]:
    """The terms, and what each pays in chi-square for having been searched out among so many."""
    pairs = pd.Index(view.places).get_indexer(view.pairs.ravel()).reshape(-1, 2)
    singles = [(row, 0, ALONE, 0) for row in range(len(view.places))]
    singles += [
        (row, 1, ALONE, 0) for row in np.flatnonzero(view.places < len(view.variants)).tolist()
    ]
    products = [(one, a, other, b) for a in (0, 1) for b in (0, 1) for one, other in pairs]
    terms = np.array(singles + products)
    search = 2 * math.log(max(len(view.snp_set) / 2, 1)) * (terms[:, 2] != ALONE)
    return terms, search + DOMINANCE_COST * (terms[:, 1] + terms[:, 3])


def _columns(terms: Indices, values: Array, coding: Coding) -> Array:
    """(terms, people)."""

    def coded(rows: Indices, codes: Indices) -> Array:
        return coding.take(rows).encode_as(values[rows], codes == 1)

    columns, paired = coded(terms[:, 0], terms[:, 1]), terms[:, 2] != ALONE
    columns[paired] *= coded(terms[paired, 2], terms[paired, 3])
    return columns


def _chi2(columns: Array, residual: Array, variance: Array) -> Floats:
    """The score test of adding each column to a model that leaves this `residual`."""
    chi2: Floats = (columns @ residual) ** 2 / (np.square(columns) @ variance + RIDGE)
    return chi2


def _fitted(
    view: View, terms: Indices, coefficients: Floats, coding: Coding, spread: Floats
) -> Fitted:
    """Keep only the variants that the terms use."""
    members = terms[:, [0, 2]]
    used = np.setdiff1d(members, [ALONE])
    saved = terms.copy()
    saved[:, [0, 2]] = np.where(members == ALONE, ALONE, np.searchsorted(used, members))
    units, which = np.unique(members, axis=0, return_inverse=True)
    size = np.sqrt(np.bincount(which, (coefficients[1:] * spread) ** 2))
    alone = units[:, 1] == ALONE
    ranking = Ranking.by_importance(view.places[units[alone, 0]], size[alone])
    weights = coding.take(used)._asdict() | {"terms": saved, "coefficients": coefficients}
    return Fitted(
        view.places[used], weights, ranking.with_pairs(view.places[units[~alone]], size[~alone])
    )
