"""Logistic regression."""

from typing import Any

import numpy as np
from scipy.special import expit

from snplearn.core.arrays import Floats
from snplearn.stats.regression import Likelihood, Regression, maximise


def log_loss(log_odds: Floats, status: Floats) -> Floats:
    """Each person's negative log-likelihood."""
    loss: Floats = np.log1p(np.exp(-np.abs(log_odds))) + np.maximum(log_odds, 0) - status * log_odds
    return loss


def fit_logistic(design: Floats, status: Floats, **options: Any) -> Regression:
    """`regression.maximise` describes the options."""

    def likelihood(log_odds: Floats) -> Likelihood:
        chance = expit(log_odds)
        weights = chance * (1 - chance)
        weighted, value = design * np.sqrt(weights)[:, None], -log_loss(log_odds, status).sum()
        return Likelihood(
            float(value), status - chance, weighted.T @ weighted, weights, 1 - 2 * chance
        )

    return maximise(design, likelihood, **options)
