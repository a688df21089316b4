"""Turning a raw score into log odds."""

import numpy as np

from snplearn.arrays import Floats
from snplearn.methods.view import View
from snplearn.stats.linear import with_intercept
from snplearn.stats.logistic import fit_logistic

# Validation log-likelihoods are noisy, so they are halved before they weigh rival fits.
TEMPERATURE = 2
LEAST_SLOPE = 1e-3  # per standard deviation


def calibrate(view: View, validation_scores: Floats) -> Floats:
    """The intercept and slope of Platt scaling, fitted on validation people.

    The slope stays positive, so that chance in a few people cannot turn a score around.
    """
    part, spread = view.validation, max(float(np.std(validation_scores)), 1e-9)
    design, offset = with_intercept(validation_scores / spread), view.offset(part)
    intercept, slope = fit_logistic(
        design, part.status, offset=offset, ridge=np.array([1e-6, 1])
    ).coefficients
    if slope < LEAST_SLOPE:
        intercept, slope = (
            fit_logistic(design[:, :1], part.status, offset=offset).coefficients[0],
            LEAST_SLOPE,
        )
    return np.array([intercept, slope / spread])
