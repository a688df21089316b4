"""Tail probabilities for tests of many variants at once."""

import cmath
import math

import numpy as np
from numba import njit

from snplearn.core.arrays import Floats, Indices

SMALLEST_P = 1e-300
LARGEST_COMBINED_P = 0.99  # nearer to 1, a p would outvote any evidence
_STEP, _BEND = 0.15, 0.5  # of the path of integration


@njit(cache=True, nogil=True)
def mixture_tail(statistic: float, weights: Floats) -> float:
    """The chance that a sum of independent chi-squares, each times a positive weight, exceeds `statistic`.

    It inverts the moment-generating function along a hyperbola through the saddlepoint. Nothing
    cancels there, so the smallest p is as accurate as any.
    """
    statistic, weights = statistic / float(weights.max()), weights / weights.max()
    low, high = 0.0, 0.5
    for _ in range(30):
        saddle = (low + high) / 2
        if np.sum(weights / (1 - 2 * saddle * weights)) > statistic + 1 / saddle:
            high = saddle
        else:
            low = saddle
    width = (2 * np.sum((weights / (1 - 2 * saddle * weights)) ** 2) + saddle**-2) ** -0.5
    total = 0.0
    for step in range(300):
        along, across = math.cosh(step * _STEP), math.sinh(step * _STEP)
        point = saddle + width * complex(_BEND * (along - 1), across)
        exponent = -point * statistic - np.log(1 - 2 * point * weights).sum() / 2
        term = cmath.exp(exponent) / point * width * complex(_BEND * across, along)
        total += term.imag if step else term.imag / 2
        if abs(term) <= 1e-9 * total:
            break
    return min(max(total * _STEP / math.pi, SMALLEST_P), 1.0)


def cauchy_combination(p: Floats, groups: Indices, weights: Floats | float = 1.0) -> Floats:
    """One p for each of the `groups`, however its members are correlated (Liu and Xie 2020)."""
    weights = np.broadcast_to(weights, len(p))
    shares = weights / np.bincount(groups, weights)[groups]
    quantiles = 1 / np.tan(np.pi * p.clip(SMALLEST_P, LARGEST_COMBINED_P))
    combined: Floats = np.arctan2(1, np.bincount(groups, shares * quantiles)) / np.pi
    return combined
