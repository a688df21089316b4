"""Turning a raw score into what users read, such as log odds."""

import numpy as np

from snplearn.core.arrays import Floats
from snplearn.methods.view import View
from snplearn.stats.linear import with_intercept

# Validation log-likelihoods are noisy, so they are halved before they weigh rival fits.
TEMPERATURE = 2
OFFSETS = 200  # quantiles, which stand for the fit people's
LEAST_SLOPE = 1e-3  # per standard deviation


def calibrate(view: View, validation_scores: Floats) -> Floats:
    """The intercept and slope that turn a raw score into the score of a person with unknown covariates."""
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
        intercept = part.trait.regress(design[:, :1], offset=offset).coefficients[0]
        slope = LEAST_SLOPE
    return np.array([intercept - slope * mean / spread, slope / spread])


def averaged_over_covariates(view: View, score: Floats) -> Floats:
    """The intercept and slope that take validation people's score at offset 0 to its mean over offsets.

    The fit people's mean trait decides the intercept, as it is known better than the few validation people's.
    """
    offsets = np.quantile(view.null.offset(view.fit), (np.arange(OFFSETS) + 0.5) / OFFSETS)
    return view.fit.trait.reported(score, offsets)
