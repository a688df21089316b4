"""Turning a raw score into log odds."""

import numpy as np

from snplearn.core.arrays import Floats
from snplearn.methods.view import View
from snplearn.stats.linear import with_intercept

# Validation log-likelihoods are noisy, so they are halved before they weigh rival fits.
TEMPERATURE = 2
OFFSETS = 200  # quantiles, which stand for the fit people's
LEAST_SLOPE = 1e-3  # per standard deviation


def calibrate(view: View, validation_scores: Floats) -> Floats:
    """The intercept and slope that turn a raw score into the log odds of a person with unknown covariates."""
    intercept, slope = platt(view, validation_scores)
    shift, factor = averaged_over_covariates(view, intercept + slope * validation_scores)
    return np.array([shift + factor * intercept, factor * slope])


def platt(view: View, validation_scores: Floats) -> Floats:
    """The intercept and slope of Platt scaling beside the covariates' offset, on validation people.

    The slope stays positive, so that chance in a few people cannot turn a score around.
    """
    part, spread = view.validation, max(float(np.std(validation_scores)), 1e-9)
    mean, offset = float(np.mean(validation_scores)), view.null.offset(part)
    design = with_intercept((validation_scores.astype(float) - mean) / spread)
    intercept, slope = part.trait.regress(
        design, offset=offset, ridge=np.array([1e-6, 1])
    ).coefficients
    if slope < LEAST_SLOPE:
        intercept, slope = (
            part.trait.regress(design[:, :1], offset=offset).coefficients[0],
            LEAST_SLOPE,
        )
    return np.array([intercept - slope * mean / spread, slope / spread])


def averaged_over_covariates(view: View, log_odds: Floats) -> Floats:
    """The intercept and slope that take validation people's log odds at offset 0 to their mean over offsets.

    That mean is nearly a straight line in log odds, so a linear model stays one. The intercept gives
    the fit people's share of cases, which is known better than the few validation people's.
    """
    trait = view.fit.trait
    offsets = np.quantile(view.null.offset(view.fit), (np.arange(OFFSETS) + 0.5) / OFFSETS)
    risk = trait.expected(log_odds[:, None] + offsets).mean(axis=1)
    mean, spread = log_odds.mean(), max(float(log_odds.std()), 1e-9)
    design = with_intercept((log_odds - mean) / spread)
    slope = np.clip(
        trait.with_values(risk).regress(design, tolerance=1e-14).coefficients[1] / spread,
        LEAST_SLOPE,
        1,
    )
    shares = np.full(len(risk), trait.values.mean())
    (intercept,) = (
        trait.with_values(shares)
        .regress(design[:, :1], offset=slope * (log_odds - mean))
        .coefficients
    )
    return np.array([intercept - slope * mean, slope])
