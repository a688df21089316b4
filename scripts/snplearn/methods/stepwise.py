"""Logistic regression that adds one term at a time: a dosage, a dominance code or a pair's product."""

import math
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import expit

from snplearn.arrays import Array, Floats, Indices, Weights
from snplearn.genotypes.coding import Coding
from snplearn.genotypes.matrix import Genotypes
from snplearn.methods.calibration import calibrate
from snplearn.methods.view import NO_PARTNER, Fitted, View, ranked
from snplearn.parallel import spans
from snplearn.stats.coarsening import levels_for_size
from snplearn.stats.linear import with_intercept
from snplearn.stats.logistic import fit_logistic, log_loss

SHORTLIST = 200
STEPS_PER_SHORTLIST = 10
TERMS_AT_ONCE = 512
DOMINANCE_COST = 2.0  # of chi-square: most effects are additive
RIDGE = 1.0

# A term is a row of (variant, code, partner, code), with NO_PARTNER for a single variant.


def fit(view: View, settings: dict[str, Any]) -> Fitted:
    """Importance is the log odds per standard deviation of a variant's, or a pair's, terms."""
    values, checking = (view.genotypes_of(part).exact() for part in (view.fit, view.validation))
    blocks = [Coding.learn(values[span]) for span in spans(len(values), TERMS_AT_ONCE)]
    coding = Coding(*map(np.concatenate, zip(*blocks, strict=True)))
    coding = coding.coarse(levels_for_size(settings["terms"], values.shape[1]))
    terms, cost = _candidates(view)
    status, offset = view.fit.status, view.offset(view.fit)

    chosen: list[int] = []
    design, checked = np.ones((len(status), 1)), np.ones((checking.shape[1], 1))
    coefficients: Floats = np.zeros(0)
    best = (math.inf, coefficients)
    while True:
        ridge = np.r_[1e-8, np.full(len(chosen), RIDGE)]
        coefficients = fit_logistic(
            design, status, offset=offset, ridge=ridge, start=np.r_[coefficients, 0]
        ).coefficients
        loss = log_loss(
            checked @ coefficients + view.offset(view.validation), view.validation.status
        ).sum()
        if loss < best[0] or len(chosen) == 1:  # a model has at least one term
            best = (loss, coefficients)
        if len(chosen) >= min(
            settings["terms"], len(terms), len(best[1]) - 1 + settings["patience"]
        ):
            break
        chance = expit(design @ coefficients + offset).astype(np.float32)
        if len(chosen) % STEPS_PER_SHORTLIST == 0:
            gains = [
                _chi2(_columns(terms[s], values, coding), status, chance)
                for s in spans(len(terms), TERMS_AT_ONCE)
            ]
            merit = np.concatenate(gains) - cost
            merit[chosen] = -np.inf
            shortlist = np.argsort(-merit, kind="stable")[:SHORTLIST]
            columns = _columns(terms[shortlist], values, coding)
        merit = np.where(
            np.isin(shortlist, chosen), -np.inf, _chi2(columns, status, chance) - cost[shortlist]
        )
        chosen.append(shortlist[merit.argmax()])
        design = np.c_[design, columns[merit.argmax()]]
        checked = np.c_[checked, _columns(terms[chosen[-1:]], checking, coding)[0]]

    coefficients = best[1]
    size = len(coefficients)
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
    singles = [(row, code, NO_PARTNER, 0) for code in (0, 1) for row in range(len(view.places))]
    products = [(one, a, other, b) for a in (0, 1) for b in (0, 1) for one, other in pairs]
    terms = np.array(singles + products)
    search = 2 * math.log(max(len(view.pool) / 2, 1)) * (terms[:, 2] != NO_PARTNER)
    return terms, search + DOMINANCE_COST * (terms[:, 1] + terms[:, 3])


def _columns(terms: Indices, values: Array, coding: Coding) -> Array:
    """(terms, people)."""

    def coded(rows: Indices, codes: Indices) -> Array:
        additive, dominance = coding.take(rows).encode(values[rows])
        additive[codes == 1] = dominance[codes == 1]
        return additive

    columns, paired = coded(terms[:, 0], terms[:, 1]), terms[:, 2] != NO_PARTNER
    columns[paired] *= coded(terms[paired, 2], terms[paired, 3])
    return columns


def _chi2(columns: Array, status: Floats, chance: Floats) -> Floats:
    gradient = columns @ (status - chance).astype(np.float32)
    chi2: Floats = gradient**2 / (np.square(columns) @ (chance * (1 - chance)) + RIDGE)
    return chi2


def _fitted(
    view: View, terms: Indices, coefficients: Floats, coding: Coding, spread: Floats
) -> Fitted:
    """Keep only the variants that the terms use."""
    members = terms[:, [0, 2]]
    used = np.setdiff1d(members, [NO_PARTNER])
    saved = terms.copy()
    saved[:, [0, 2]] = np.where(members == NO_PARTNER, NO_PARTNER, np.searchsorted(used, members))
    places = np.where(members == NO_PARTNER, NO_PARTNER, view.places[members])
    variance = (
        pd.Series((coefficients[1:] * spread) ** 2).groupby(list(map(pd.Series, places.T))).sum()
    )
    first, second = (variance.index.get_level_values(level).to_numpy() for level in (0, 1))
    weights = coding.take(used)._asdict() | {"terms": saved, "coefficients": coefficients}
    return Fitted(view.places[used], weights, ranked(first, np.sqrt(variance.to_numpy()), second))
