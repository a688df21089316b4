"""Logistic regression on the chosen variants' dosages."""

from typing import Any

import numpy as np

from snplearn.arrays import Floats, Weights
from snplearn.genotypes.coding import centred, mean_dosage
from snplearn.genotypes.matrix import Genotypes
from snplearn.methods.calibration import calibrate
from snplearn.methods.view import Fitted, View, ranked
from snplearn.stats.coarsening import coarse_means, levels_for_effects
from snplearn.stats.linear import with_intercept
from snplearn.stats.linear_scores import linear_scores
from snplearn.stats.logistic import fit_logistic


def fit(view: View, settings: dict[str, Any]) -> Fitted:
    """Importance is the log odds ratio per standard deviation of dosage."""
    dosages = view.genotypes_of(view.fit).exact()
    mean = mean_dosage(dosages)
    inputs = centred(dosages, mean).T
    ridge = np.r_[1e-8, np.full(len(mean), settings["ridge"])]
    coefficients = fit_logistic(
        with_intercept(inputs), view.fit.status, offset=view.offset(view.fit), ridge=ridge
    ).coefficients
    effects = coefficients[1:]
    intercept, slope = calibrate(
        view, effects @ centred(view.genotypes_of(view.validation).exact(), mean)
    )
    weights = linear_weights(mean, intercept, slope * effects)
    importance = np.abs(effects) * inputs.std(axis=0)
    return Fitted(view.places, weights, ranked(view.places, importance))


def linear_weights(mean: Floats, intercept: float, effects: Floats) -> Weights:
    """What `score` needs. The means are coarsened, which changes only what a missing call counts as."""
    coarse = coarse_means(mean, levels_for_effects(mean, effects))
    shift = effects @ (coarse.astype(float) - mean)
    return {"mean": coarse, "intercept": np.array([intercept + shift]), "effects": effects}


def score(weights: Weights, genotypes: Genotypes) -> Floats:
    """A linear score, streamed over the variants."""
    sums = linear_scores(genotypes, weights["effects"][None], weights["mean"][None], threads=1)
    log_odds: Floats = weights["intercept"][0] + sums[0]
    return log_odds
