"""Cox's partial likelihood, with late entry and Efron's handling of ties, and Kaplan-Meier curves."""

import math
from typing import Any, NamedTuple

import numpy as np
from numba import njit

from snplearn.core.arrays import Array, Flags, Floats, Indices
from snplearn.stats.regression import Likelihood, Regression, maximise


class RiskSets(NamedTuple):
    """The event times are numbered. A person is at risk from number `first` up to, but not at, `stop`."""

    first: Indices
    stop: Indices
    event: Flags  # at the last of their times

    @classmethod
    def of(cls, entry: Floats, time: Floats, event: Flags) -> RiskSets:
        times = np.unique(time[event])
        return cls(
            np.searchsorted(times, entry, "right"), np.searchsorted(times, time, "right"), event
        )


@njit(cache=True, nogil=True)
def partial_likelihood(
    sets: RiskSets, scores: Array, used: Flags, along: Array
) -> tuple[Floats, Array, Array]:
    """For each row of (rows, people) `scores`, among its `used` people: the log-likelihood, each
    person's expected events, and the information times the (rows, k, people) directions `along`.
    """
    _, stop, event = sets
    values, expected, pulls = np.zeros(len(scores)), np.empty_like(scores), np.empty_like(along)
    for row in range(len(scores)):
        relative = scores[row] - scores[row].max()
        risk = np.exp(np.maximum(relative, -60)) * used[row]
        at_risk, ending = _sums(sets, risk)
        events = np.zeros(len(at_risk), np.int64)
        for person in np.flatnonzero(event & used[row]):
            events[stop[person]] += 1
            values[row] += relative[person]
        # Each of several tied events sees a further share of them gone from the risk set.
        hazard, spared = np.zeros((2, len(events)))
        square, cross, gone = np.zeros((3, len(events)))
        for time in range(len(events)):
            for tied in range(events[time]):
                share = tied / events[time]
                step = 1 / max(at_risk[time] - share * ending[time], 1e-100)
                values[row] += math.log(step)
                hazard[time] += step
                spared[time] += share * step
                square[time] += step**2
                cross[time] += share * step**2
                gone[time] += (share * step) ** 2
        expected[row] = risk * _over_times(sets, hazard, spared)
        for k in range(along.shape[1]):
            total, ended = _sums(sets, risk * along[row, k])
            means = _over_times(sets, total * square - ended * cross, total * cross - ended * gone)
            pulls[row, k] = expected[row] * along[row, k] - risk * means
    return values, expected, pulls


@njit(cache=True)
def _sums(sets: RiskSets, values: Array) -> tuple[Floats, Floats]:
    """By event time, from 1: the sum over those at risk, and over those whose event it is."""
    first, stop, event = sets
    at_risk, ending = np.zeros((2, stop.max() + 1))
    for person in range(len(values)):
        at_risk[stop[person]] += values[person]
        ending[stop[person]] += values[person] * event[person]
        if first[person]:
            at_risk[first[person]] -= values[person]
    return np.cumsum(at_risk[::-1])[::-1], ending


@njit(cache=True)
def _over_times(sets: RiskSets, steps: Floats, spared: Floats) -> Floats:
    """Each person's sum of `steps` while at risk, less what their own event is `spared`."""
    first, stop, event = sets
    running, sums = np.cumsum(steps), np.empty(len(first))
    for person in range(len(first)):
        sums[person] = running[stop[person]] - running[first[person]]
        sums[person] -= spared[stop[person]] * event[person]
    return sums


def fit_cox(design: Floats, sets: RiskSets, **options: Any) -> Regression:
    """`regression.maximise` describes the options. An intercept has no effect, and stays as it starts."""
    centred = design - design.mean(axis=0)
    along, everyone = np.ascontiguousarray(centred.T[None]), np.ones((1, len(design)), bool)

    def likelihood(score: Floats) -> Likelihood:
        (value,), (expected,), (pulls,) = partial_likelihood(sets, score[None], everyone, along)
        return Likelihood(value, sets.event - expected, pulls @ centred, expected, 1.0)

    # The gradient of Firth's penalty is only close here, so a finer search would just halve its steps.
    rough: dict[str, Any] = {"tolerance": 1e-3} if options.get("firth") else {}
    return maximise(centred, likelihood, **options | rough)


def kaplan_meier(entry: Floats, time: Floats, event: Flags, at: Floats) -> tuple[Floats, Indices]:
    """The share who are free of the event `at` some times, and how many people are at risk then."""

    def at_risk(times: Floats) -> Indices:
        return np.searchsorted(np.sort(entry), times) - np.searchsorted(np.sort(time), times)

    times, events = np.unique(time[event], return_counts=True)
    free = np.r_[1, np.cumprod(1 - events / at_risk(times))]
    return free[np.searchsorted(times, at, "right")], at_risk(at)
