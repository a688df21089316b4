"""Making values normal, with one spread, so that tests of them hold their level."""

import numpy as np
from scipy.special import chdtrc, ndtri

from snplearn.core.arrays import Array, Floats
from snplearn.stats.linear import residuals

DEPARTS_BELOW_P = 0.01
MOST_SKEW = 0.1  # or excess kurtosis, that ties may leave in normal scores
LEVELLING_ROUNDS = 3


def is_normal_given(values: Floats, covariates: Floats) -> bool:
    """Whether what the covariates leave passes Jarque and Bera's test, has no outlier, and has one spread."""
    z = _standard(residuals(values, covariates))
    statistic = len(z) * (np.mean(z**3) ** 2 / 6 + (np.mean(z**4) - 3) ** 2 / 24)
    p = min(chdtrc(2, statistic), len(z) * chdtrc(1, np.max(z**2)))
    return bool(p > DEPARTS_BELOW_P) and _spread(z, covariates) is None


def normalised(values: Floats, covariates: Floats, lots: Array) -> Floats:
    """The normal scores of what the covariates leave. `lots` break ties where those would skew them.

    The covariates are fitted to normal scores too, since a few outliers would decide their fit to the values.
    """
    scores = _standard(normal_scores(values))
    if max(abs(np.mean(scores**3)), np.mean(scores**4) - 3) > MOST_SKEW:
        scores = normal_scores(np.lexsort((lots, values)).argsort())
    left = residuals(scores, covariates)
    # A variant that is commoner where the spread is wider would otherwise have too small an error.
    for _ in range(LEVELLING_ROUNDS):
        if (spread := _spread(left, covariates)) is not None:
            left /= spread
    return normal_scores(left.round(10))


def normal_scores(values: Array) -> Floats:
    """The normal quantile of each value's rank. Ties share theirs."""
    _, level, counts = np.unique(values, return_inverse=True, return_counts=True)
    scores: Floats = ndtri((counts.cumsum() - counts / 2)[level] / len(values))
    return scores


def _spread(left: Floats, covariates: Floats) -> Floats | None:
    """Each person's relative spread, if it follows the covariates (Glejser 1969)."""
    size = np.abs(left)
    fitted = size - residuals(size, covariates)
    if (
        not covariates.size
        or chdtrc(covariates.shape[1], len(size) * fitted.var() / (size.var() + 1e-300))
        > DEPARTS_BELOW_P
    ):
        return None
    spread: Floats = (fitted / size.mean()).clip(0.3)
    return spread


def _standard(values: Floats) -> Floats:
    standard: Floats = (values - values.mean()) / (values.std() + 1e-300)
    return standard
