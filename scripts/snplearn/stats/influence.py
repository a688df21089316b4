"""Measures of a score, each with every person's influence on it, which gives intervals and tests."""

from typing import NamedTuple

import numpy as np
from numba import njit

from snplearn.core.arrays import Array, Flags, Floats, Indices
from snplearn.stats.cox import RiskSets
from snplearn.stats.linear import orthonormal_basis
from snplearn.stats.roc import Z_95, Gap, Interval


class Measured(NamedTuple):
    value: float  # NaN if these people cannot give one
    influence: Floats  # its variance is their sum of squares
    least_variance: float = 0.0  # the influences of a few people can be near 0 by chance

    def interval(self, unrelated: Flags, lowest: float) -> Interval:
        """95%, as wide as the unrelated people alone support."""
        variance = max(float(self.influence @ self.influence), self.least_variance)
        margin = Z_95 * np.sqrt(variance * len(unrelated) / unrelated.sum().clip(1))
        return Interval(self.value, *np.clip([self.value - margin, self.value + margin], lowest, 1))

    def against(self, other: Measured) -> Gap:
        return Gap(
            self.value - other.value, float(np.linalg.norm(self.influence - other.influence))
        )

    def signed_square(self) -> Measured:
        return Measured(self.value * abs(self.value), 2 * abs(self.value) * self.influence)


def correlation(score: Floats, values: Floats, covariates: Floats) -> Measured:
    """Of what the covariates leave of each. A score of which they leave nothing has none."""
    basis = orthonormal_basis(covariates)
    freedom = len(values) - basis.shape[1]
    both = np.array([score - score.mean(), values - values.mean()])
    left = both - both @ basis @ basis.T
    size = np.linalg.norm(left, axis=1)
    varies = size > 1e-7 * np.linalg.norm(both, axis=1)
    if freedom < 3 or not varies.all():
        return Measured(0.0 if freedom >= 3 and varies[1] else np.nan, np.zeros(len(values)))
    x, y = left / size[:, None]
    r = float(x @ y)
    influence = (x * y - r * (x**2 + y**2) / 2) * np.sqrt(len(values) / freedom)
    return Measured(r, influence, (1 - r**2) ** 2 / (freedom - 2))


def concordance(score: Floats, sets: RiskSets, strata: Indices) -> Measured:
    """Harrell's C: how often a person with an event outscores one who is still free of it then.

    Only people of one stratum are compared, and its pairs weigh one over its size, as in `roc`.
    """
    first, stop, event = sets
    pairs, lead = np.zeros((2, len(score)))  # each person's pairs, and wins less losses in them
    for stratum in np.unique(strata):
        own = np.flatnonzero(strata == stratum)
        rank, cases = np.unique(score[own], return_inverse=True)[1], event[own]
        # A person is a rival to the events numbered after `first`, and before any of their own.
        for ends, sign in ((stop[own] - cases, 1), (first[own], -1)):
            as_case = _rivals(stop[own][cases], rank[cases], ends, rank)
            as_rival = _rivals(-ends, -rank, -stop[own][cases], -rank[cases])
            for rows, (count, margin) in ((own[cases], as_case), (own, as_rival)):
                pairs[rows] += sign * count / len(own)
                lead[rows] += sign * margin / len(own)
    if pairs.sum() < 1e-9:
        return Measured(np.nan, pairs)
    gain = lead.sum() / pairs.sum()
    influence = (lead - gain * pairs) / pairs.sum()
    # With every pair in order, n events still leave room for about 3 in n out of order.
    return Measured((1 + gain) / 2, influence, (1.5 / np.sum(event & (pairs > 0))) ** 2)


@njit(cache=True, nogil=True)
def _rivals(times: Indices, ranks: Indices, other_times: Indices, other_ranks: Indices) -> Array:
    """For each: how many others have a time at least as late, and of those, lower less higher ranks."""
    levels = np.unique(other_ranks)
    tree = np.zeros(len(levels) + 1, np.int64)  # Fenwick's
    others, added, found = np.argsort(-other_times), 0, np.zeros((2, len(times)))
    for own in np.argsort(-times):
        while added < len(others) and other_times[others[added]] >= times[own]:
            node = np.searchsorted(levels, other_ranks[others[added]]) + 1
            while node < len(tree):
                tree[node] += 1
                node += node & -node
            added += 1
        found[0, own], found[1, own] = added, -added
        for node in (np.searchsorted(levels, ranks[own]), np.searchsorted(levels, ranks[own] + 1)):
            while node:
                found[1, own] += tree[node]
                node -= node & -node
    return found
