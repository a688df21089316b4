"""Tests and effects that rest on a few carriers, where normal theory fails.

`carriers` has a row for each: their dosage, their score under the null, and their outcome. The
outcome is a Poisson count with the score as its log mean, or else Bernoulli with it as log odds.
"""

import math

import numpy as np
from numba import njit

from snplearn.core.arrays import Floats


@njit(cache=True)
def firth_fit(carriers: Floats, poisson: bool) -> tuple[float, float, float, float]:
    """Firth's likelihood-ratio chi-square, the effect, and the information at 0 and at the effect."""
    effect, (null, gradient, at_null) = 0.0, _penalised(carriers, poisson, 0.0)
    best, at_best, step = null, at_null, max(min(gradient / at_null, 2.0), -2.0)
    for _ in range(60):
        if abs(step) < 1e-4:
            break
        value, gradient, information = _penalised(carriers, poisson, effect + step)
        if value > best:
            best, at_best = value, information
            effect = effect + step
            step = max(min(gradient / information, 2.0), -2.0)
        else:
            step /= 2
    return 2 * (best - null), effect, at_null, at_best


@njit(cache=True)
def _penalised(carriers: Floats, poisson: bool, effect: float) -> tuple[float, float, float]:
    """Firth's log-likelihood in one effect, with its gradient and information."""
    value = gradient = skew = 0.0
    information = 1e-12
    for index in range(len(carriers)):
        dosage, outcome = carriers[index, 0], carriers[index, 2]
        score = carriers[index, 1] + effect * dosage
        cumulant, mean, weight = _cumulants(score, poisson)
        value += outcome * score - cumulant
        gradient += dosage * (outcome - mean)
        information += dosage**2 * weight
        skew += dosage**3 * weight * (1 if poisson else 1 - 2 * mean)
    return value + math.log(information) / 2, gradient + skew / (2 * information), information


@njit(cache=True, inline="always")
def _cumulants(score: float, poisson: bool) -> tuple[float, float, float]:
    """The log of an outcome's normalising constant, its mean and its variance."""
    if poisson:
        mean = math.exp(min(score, 200))
        return mean, mean, mean
    mean = 1 / (1 + math.exp(-score))
    return np.logaddexp(0, score), mean, mean * (1 - mean)


@njit(cache=True)
def saddlepoint_p(carriers: Floats, poisson: bool, statistic: float, variance: float) -> float:
    """The two-sided p of a score `statistic`. What the carriers leave of its `variance` is normal."""
    _, own_mean, own_variance = _tilted(carriers, poisson, 0.0)
    rest = max(variance - own_variance, 1e-6 * variance)
    # The time of an event is continuous, so the more carriers have one, the less a count's step may be split.
    step = poisson * np.mean(carriers[:, 0] * carriers[:, 2])
    p, size = 0.0, max(abs(statistic) - step / 2, abs(statistic) / 2)
    for side in (size, -size):
        root, wald = _roots(carriers, poisson, side, own_mean, rest)
        bound = math.exp(-(root**2) / 2)  # Chernoff's, which is exact if all carriers are alike
        tail = math.erfc(root / math.sqrt(2)) / 2
        p += min(tail + bound / math.sqrt(2 * math.pi) * (1 / wald - 1 / root), bound)
    return p


@njit(cache=True)
def _roots(
    carriers: Floats, poisson: bool, statistic: float, mean: float, rest: float
) -> tuple[float, float]:
    """The likelihood root and Wald's z of the effect that makes `statistic` the expected one."""
    sign, base = math.copysign(1, statistic), _tilted(carriers, poisson, 0.0)[0]
    size, low, high = 0.0, 0.0, abs(statistic) / rest
    for _ in range(100):
        cumulant, slope, curvature = _tilted(carriers, poisson, sign * size)
        gap, curvature = abs(statistic) - sign * (slope - mean) - rest * size, curvature + rest
        if gap**2 < 1e-10 * curvature:
            break
        low, high = (size, high) if gap > 0 else (low, size)
        size += min(gap / curvature, size + 2 / np.abs(carriers[:, 0]).max())
        if not low < size < high:
            size = (low + high) / 2
    gain = sign * size * (statistic + mean) - (cumulant - base) - rest * size**2 / 2
    return math.sqrt(max(2 * gain, 1e-12)), max(size * math.sqrt(curvature), 1e-6)


@njit(cache=True)
def _tilted(carriers: Floats, poisson: bool, effect: float) -> tuple[float, float, float]:
    """Those cumulants for the sum of dosage times outcome, under an effect."""
    value = slope = curvature = 0.0
    for index in range(len(carriers)):
        dosage = carriers[index, 0]
        cumulant, mean, weight = _cumulants(carriers[index, 1] + effect * dosage, poisson)
        value += cumulant
        slope += dosage * mean
        curvature += dosage**2 * weight
    return value, slope, curvature
