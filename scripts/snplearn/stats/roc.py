"""AUC with DeLong's variance, and the curves behind it.

With `strata`, a case is compared only with the controls of its own stratum (Janes and Pepe 2009).
A stratum weighs cases x controls / people, which gives the least variance (van Elteren 1960).
"""

from typing import Literal, NamedTuple

import numpy as np
from scipy.special import ndtr

from snplearn.core.arrays import Array, Flags, Floats, Indices

Z_95 = 1.959963984540054
_GOLDEN = 0.6180339887
_SIDES: tuple[Literal["left", "right"], ...] = ("left", "right")


class Interval(NamedTuple):
    value: float
    low: float
    high: float


class Gap(NamedTuple):
    """Between two scores' measures in the same people."""

    value: float
    error: float

    @property
    def p(self) -> float:
        """Two-sided."""
        return float(2 * ndtr(-abs(self.value) / np.maximum(self.error, 1e-12)))


class Placements(NamedTuple):
    """Of the people whose stratum has both classes. Each class's weights sum to 1."""

    share: Floats  # a case's share of lower controls, or a control's share of higher cases
    weight: Floats
    is_case: Flags

    @property
    def auc(self) -> float:
        cases = self.is_case
        return (
            float(np.average(self.share[cases], weights=self.weight[cases]))
            if cases.any()
            else np.nan
        )

    @property
    def variances(self) -> Floats:
        """The parts of the AUC's variance from controls and from cases. NaN with under two of either."""
        sizes = np.bincount(self.is_case, minlength=2)
        if sizes.min() < 2:
            return np.full(2, np.nan)
        squares = (self.weight * (self.share - self.auc)) ** 2
        parts: Floats = np.bincount(self.is_case, squares) * sizes / (sizes - 1)
        return parts


def placements(score: Array, is_case: Flags, strata: Indices | None = None) -> Placements:
    """Ties count half."""
    strata = np.zeros(len(score), int) if strata is None else strata
    # One sort serves every stratum, as each takes its own range of keys.
    start = strata.astype(np.int64) * len(score)
    key = start + np.unique(score, return_inverse=True)[1]
    below, others = np.zeros((2, len(score)))
    for own in (is_case, ~is_case):
        rivals = np.sort(key[~own])
        first = np.searchsorted(rivals, start[own])
        others[own] = np.searchsorted(rivals, start[own] + len(score)) - first
        below[own] = sum(np.searchsorted(rivals, key[own], side) for side in _SIDES) / 2 - first
    used = others > 0
    share, weight = below[used] / others[used], (others / np.bincount(strata)[strata])[used]
    is_case = is_case[used]
    return Placements(np.where(is_case, share, 1 - share), weight / weight[is_case].sum(), is_case)


def auc(score: Floats, is_case: Flags, strata: Indices | None = None) -> float:
    """NaN unless there are both cases and controls."""
    return placements(score, is_case, strata).auc


def auc_interval(
    score: Floats, is_case: Flags, unrelated: Flags, strata: Indices | None = None
) -> Interval:
    """Everyone's AUC, with a 95% interval as wide as the unrelated people alone support."""
    placed = placements(score, is_case, strata)
    value, sizes = placed.auc, np.bincount(is_case, minlength=2)
    # Each class counts as its unrelated people. Their own spread is not used: among few it is often 0.
    independent = np.bincount(is_case[unrelated], minlength=2).clip(1)
    margin = Z_95 * np.sqrt(placed.variances @ (sizes / independent))
    if value in (
        0,
        1,
    ):  # no variance; but n separate pairs are all in order with a chance of AUC ** n
        margin = 1 - 0.025 ** (1 / independent.min())
    return Interval(value, *np.clip([value - margin, value + margin], 0, 1).tolist())


def delong_gap(first: Floats, second: Floats, is_case: Flags, strata: Indices | None = None) -> Gap:
    """The difference in AUC between two scores of the same people."""
    one, other = (placements(score, is_case, strata) for score in (first, second))
    gap = one._replace(share=one.share - other.share)
    return Gap(gap.auc, float(np.sqrt(gap.variances.sum())))


def roc_curve(score: Floats, is_case: Flags, strata: Indices, false_rates: Floats) -> Floats:
    """Sensitivity at each false-positive rate, with a threshold per stratum. Its area is `auc`."""
    # Ties are broken evenly, which draws the usual straight line through them.
    order = np.lexsort((np.arange(len(score)) * _GOLDEN % 1, score)).argsort()
    placed = placements(order, is_case, strata)
    passed = 1 - placed.share[placed.is_case] <= false_rates[:, None]
    sensitivity: Floats = passed @ placed.weight[placed.is_case]
    return sensitivity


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
