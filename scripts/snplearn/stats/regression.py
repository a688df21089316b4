"""Maximum likelihood by Newton's method, with a ridge or Firth's penalty."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from snplearn.core.arrays import Floats

MAX_STEPS = 100
LONGEST_STEP = 5  # in anyone's score
RIDGE = 1e-5  # too small to matter, but it keeps a cohort of one class finite


class Regression(NamedTuple):
    coefficients: Floats
    log_likelihood: float  # with any penalty
    information: Floats
    freedom: float = np.inf  # of the noise's variance, where that is estimated

    @property
    def standard_errors(self) -> Floats:
        errors: Floats = np.sqrt(np.diag(np.linalg.pinv(self.information, 1e-14, hermitian=True)))
        return errors


class Likelihood(NamedTuple):
    """At one score for each person."""

    value: float
    residual: Floats  # its gradient in the scores
    information: Floats  # of the design's terms
    weights: Floats  # each person's curvature
    skew: Floats | float  # the slope of the weights' logarithm


def maximise(
    design: Floats,
    likelihood: Callable[[Floats], Likelihood],
    *,
    offset: Floats | float = 0.0,
    ridge: Floats | float = 1e-8,
    firth: bool = False,
    start: Floats | None = None,
    held_at_zero: int = 0,
    tolerance: float = 1e-9,
) -> Regression:
    """Maximise the likelihood less ridge/2 x the squared coefficients. `design` is (people, terms).

    The last `held_at_zero` coefficients stay 0 but count in Firth's penalty, as his
    likelihood-ratio test needs (Heinze and Schemper 2002).
    """
    terms = design.shape[1]
    free = slice(terms - held_at_zero)
    penalty = np.broadcast_to(ridge, terms)

    def evaluate(coefficients: Floats) -> tuple[Regression, Floats]:
        value, error, information, weights, skew = likelihood(offset + design @ coefficients)
        information = information + np.diag(penalty + 1e-12)
        value -= penalty @ coefficients**2 / 2
        if firth:
            leverage = weights * np.vecdot(design @ np.linalg.inv(information), design)
            error = error + leverage * skew / 2
            value += np.linalg.slogdet(information)[1] / 2
        gradient = design.T @ error - penalty * coefficients
        return Regression(coefficients, float(value), information), gradient

    fit, gradient = evaluate(np.zeros(terms) if start is None else start)
    for _ in range(MAX_STEPS):
        step = np.zeros(terms)
        step[free] = np.linalg.solve(fit.information[free, free], gradient[free])
        if firth:  # a lone carrier's first step can be thousands, where the information is singular
            step /= max(np.abs(design @ step).max() / LONGEST_STEP, 1)
        while gradient @ step >= tolerance:
            trial, trial_gradient = evaluate(fit.coefficients + step)
            if trial.log_likelihood >= fit.log_likelihood:
                fit, gradient = trial, trial_gradient
                break
            step /= 2
        else:
            break
    return fit
