"""AUC with DeLong's variance, and the curves behind it."""

from typing import NamedTuple

import numpy as np
from scipy.special import ndtr

from snplearn.arrays import Flags, Floats

Z_95 = 1.959963984540054


class Interval(NamedTuple):
    value: float
    low: float
    high: float


def placements(score: Floats, is_case: Flags) -> tuple[Floats, Floats]:
    """Each case's share of lower controls, and each control's share of higher cases."""

    def share_below(values: Floats, others: Floats) -> Floats:
        others = np.sort(others)
        below = np.searchsorted(others, values, "left") + np.searchsorted(others, values, "right")
        return below / (2 * len(others))  # ties count half

    cases, controls = score[is_case], score[~is_case]
    return share_below(cases, controls), 1 - share_below(controls, cases)


def auc(score: Floats, is_case: Flags) -> float:
    """NaN unless there are both cases and controls."""
    return float(placements(score, is_case)[0].mean()) if _smaller_class(is_case) else np.nan


def auc_interval(score: Floats, is_case: Flags, unrelated: Flags) -> Interval:
    """Everyone's AUC, with a 95% interval as wide as the unrelated people alone support."""
    value = auc(score, is_case)
    if _smaller_class(is_case[unrelated]) < 2:
        return Interval(value, np.nan, np.nan)
    margin = Z_95 * np.sqrt(_variance(*placements(score[unrelated], is_case[unrelated])))
    return Interval(value, max(value - margin, 0.0), min(value + margin, 1.0))


def delong_test(first: Floats, second: Floats, is_case: Flags) -> tuple[float, float]:
    """The difference in AUC between two scores of the same people, and its two-sided p."""
    if _smaller_class(is_case) < 2:
        return np.nan, np.nan
    pairs = zip(placements(first, is_case), placements(second, is_case), strict=True)
    cases, controls = (one - other for one, other in pairs)
    difference, variance = float(cases.mean()), _variance(cases, controls)
    if variance == 0:
        return difference, float(difference == 0)
    return difference, float(2 * ndtr(-abs(difference) / np.sqrt(variance)))


def counts_above(score: Floats, is_case: Flags) -> tuple[Floats, Floats, Floats]:
    """Each distinct score from the top, with the cases and the controls at or above it."""
    thresholds, level = np.unique(-score, return_inverse=True)
    cases = np.bincount(level, is_case).cumsum()
    return -thresholds, cases, np.bincount(level).cumsum() - cases


def average_precision(score: Floats, is_case: Flags) -> float:
    """The area under the precision-recall curve."""
    if not is_case.any():
        return np.nan
    _, cases, controls = counts_above(score, is_case)
    return float(np.diff(cases, prepend=0) @ (cases / (cases + controls)) / cases[-1])


def _smaller_class(is_case: Flags) -> int:
    return int(min(is_case.sum(), (~is_case).sum()))


def _variance(cases: Floats, controls: Floats) -> float:
    return float(cases.var(ddof=1) / len(cases) + controls.var(ddof=1) / len(controls))
