"""Logistic regression by Newton's method, with a ridge or Firth's penalty."""

from typing import NamedTuple

import numpy as np
from scipy.special import expit

from snplearn.core.arrays import Floats

MAX_STEPS = 100
RIDGE = 1e-5  # too small to matter, but it keeps a cohort of one class finite


class Regression(NamedTuple):
    coefficients: Floats
    log_likelihood: float  # with any penalty
    information: Floats

    @property
    def standard_errors(self) -> Floats:
        errors: Floats = np.sqrt(np.diag(np.linalg.pinv(self.information, 1e-14, hermitian=True)))
        return errors


def log_loss(log_odds: Floats, status: Floats) -> Floats:
    """Each person's negative log-likelihood."""
    loss: Floats = np.log1p(np.exp(-np.abs(log_odds))) + np.maximum(log_odds, 0) - status * log_odds
    return loss


def fit_logistic(
    design: Floats,
    status: Floats,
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
        log_odds = offset + design @ coefficients
        chance = expit(log_odds)
        weighted = design * np.sqrt(chance * (1 - chance))[:, None]
        information = weighted.T @ weighted + np.diag(penalty + 1e-12)
        value = -log_loss(log_odds, status).sum() - penalty @ coefficients**2 / 2
        error = status - chance
        if firth:
            leverage = np.einsum("ij,ij->i", weighted @ np.linalg.inv(information), weighted)
            error = error + leverage * (0.5 - chance)
            value += np.linalg.slogdet(information)[1] / 2
        gradient = design.T @ error - penalty * coefficients
        return Regression(coefficients, float(value), information), gradient

    fit, gradient = evaluate(np.zeros(terms) if start is None else start)
    for _ in range(MAX_STEPS):
        step = np.zeros(terms)
        step[free] = np.linalg.solve(fit.information[free, free], gradient[free])
        if gradient @ step < tolerance:
            break
        for _ in range(30):
            trial, trial_gradient = evaluate(fit.coefficients + step)
            if trial.log_likelihood >= fit.log_likelihood:
                fit, gradient = trial, trial_gradient
                break
            step /= 2
        else:
            break
    return fit
