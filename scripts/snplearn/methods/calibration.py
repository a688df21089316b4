"""Turning a raw score into what users read, such as log odds."""

import numpy as np

from snplearn.core.arrays import Floats
from snplearn.methods.view import View
from snplearn.stats.linear import with_intercept
from snplearn.traits.trait import Group

# Validation log-likelihoods are noisy, so they are halved before they weigh rival fits.
TEMPERATURE = 2
OFFSETS = 200  # quantiles, which stand for the fit people's
LEAST_SLOPE = 1e-3  # per standard deviation
CHANCE_CHI2 = 2
SLOPE, OUTSIDE_WEIGHT = "slope", "outside weight"  # among a view's choices


def calibrate(view: View, validation_scores: Floats, steepest: float = np.inf) -> Floats:
    """The intercept and slope that turn a raw score into the score of a person with unknown covariates.

    The final fit is calibrated on the scores that its splits gave to their test people.
    """
    part, scores = view.validation, validation_scores
    if view.lessons:
        part, scores = view.lessons.held_out, view.lessons.scores + np.mean(scores)
    # Splits that learnt next to nothing say nothing of how far to stretch a fit that did.
    intercept, slope = platt(view, part, scores, float(np.std(validation_scores)) / 5, steepest)
    shift, factor = averaged_over_covariates(
        view, intercept + slope * scores + view.trust * view.outside_score(part)
    )
    view.choices.update({SLOPE: factor * slope, OUTSIDE_WEIGHT: factor * view.trust})
    return np.array([shift + factor * intercept, factor * slope])


def platt(
    view: View, part: Group, scores: Floats, least_spread: float = 0.0, steepest: float = np.inf
) -> Floats:
    """The intercept and slope of Platt scaling beside the covariates' offset.

    The slope stays positive, so that chance in a few people cannot turn a score around.
    """
    spread = max(float(np.std(scores)), least_spread)
    spread = spread if spread > 1e-9 else 1.0
    mean, offset = float(np.mean(scores)), view.null.offset(part)
    design = with_intercept((scores.astype(float) - mean) / spread)
    fit = part.trait.regress(design, offset=offset, ridge=np.array([1e-6, 1]))
    intercept, slope = fit.coefficients
    # Noise would blur a good outside score, so beside one a slope counts as far as it is beyond chance.
    if view.outside:
        slope *= max(1 - CHANCE_CHI2 * fit.standard_errors[1] ** 2 / (slope**2 + 1e-30), 0)
    if (slope := max(min(slope, steepest * spread), LEAST_SLOPE)) != fit.coefficients[1]:
        intercept = part.trait.regress(
            design[:, :1], offset=offset + slope * design[:, 1]
        ).coefficients[0]
    return np.array([intercept - slope * mean / spread, slope / spread])


def averaged_over_covariates(view: View, score: Floats) -> Floats:
    """The intercept and slope that take validation people's score at offset 0 to its mean over offsets.

    The fit people's mean trait decides the intercept, as it is known better than the few validation people's.
    """
    offsets = view.null.offset(view.fit) - view.trust * view.outside_score(view.fit)
    return view.fit.trait.reported(
        score, np.quantile(offsets, (np.arange(OFFSETS) + 0.5) / OFFSETS)
    )
