"""The time-to-event trait, such as age at onset."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from snplearn.core.arrays import Array, Flags, Floats, Indices
from snplearn.stats.cox import RiskSets, fit_cox, partial_likelihood
from snplearn.stats.influence import Measured, concordance
from snplearn.stats.regression import Regression
from snplearn.stats.roc import Gap, Interval
from snplearn.traits.kinds import TIME_TO_EVENT
from snplearn.traits.trait import Adjustment, Trait


@dataclass(frozen=True)
class TimeToEvent(Trait):
    """Values are 1 for an event at `time`, and 0 for none by then. Scores are log hazard ratios.

    The baseline hazard is fitted afresh at each score, which makes the likelihood Cox's.
    """

    kind = TIME_TO_EVENT
    family = "poisson"

    time: Floats
    entry: Floats  # a person is at risk after it

    @cached_property
    def risk_sets(self) -> RiskSets:
        return RiskSets.of(self.entry, self.time, self.affected)

    @property
    def groups(self) -> dict[str, Flags]:
        return {"events": self.affected, "censored": ~self.affected}

    @property
    def described(self) -> str:
        return f"{len(self.values):,} people with {self.informative:,} events"

    @property
    def informative(self) -> int:
        return self.counts["events"]

    def needed(self, informative: int) -> str:
        return f"{informative} event(s)"

    @property
    def strata(self) -> Indices:
        """Event or none, each cut at its median time."""
        strata = 2 * self.values.astype(int)
        for members in filter(np.any, self.groups.values()):
            strata[members] += self.time[members] > np.median(self.time[members])
        return strata

    def _likelihood(self, score: Floats, used: Flags | bool = True) -> tuple[Floats, Floats]:
        rows = np.ascontiguousarray(np.atleast_2d(score), float)
        none = np.zeros((len(rows), 0, len(self.values)))
        value, expected, _ = partial_likelihood(
            self.risk_sets, rows, np.ones(rows.shape, bool) & used, none
        )
        return value.reshape(score.shape[:-1]), expected.reshape(score.shape)

    def residual(self, score: Floats) -> Floats:
        """The martingale residual."""
        return self.values - self.variance(score)

    def variance(self, score: Floats) -> Floats:
        """Each person's expected events."""
        return self._likelihood(score)[1]

    def loss(self, score: Floats, used: Flags | bool = True) -> Floats:
        return -self._likelihood(score, used)[0]

    def slopes(self, score: Array, along: Array, used: Flags) -> tuple[Array, Array]:
        directions = np.ascontiguousarray(along, float)
        _, expected, pulls = partial_likelihood(
            self.risk_sets, score.astype(float), used, directions
        )
        return (self.affected * used - expected).astype(score.dtype), pulls.astype(score.dtype)

    def regress(self, design: Floats, **options: Any) -> Regression:
        return fit_cox(design, self.risk_sets, **options)

    def exposed(self, score: Floats) -> Floats:
        return np.log(self.variance(score).clip(1e-12))

    def response(self, score: Floats) -> Floats:
        return self.residual(score)

    def _concordance(self, score: Floats, given: Adjustment | None) -> Measured:
        return concordance(
            score, self.risk_sets, given.strata if given else np.zeros(len(score), int)
        )

    def interval(
        self, score: Floats, unrelated: Flags, given: Adjustment | None = None
    ) -> Interval:
        return self._concordance(score, given).interval(unrelated, 0)

    def gap(self, first: Array, second: Array, given: Adjustment | None = None) -> Gap:
        return self._concordance(first, given).against(self._concordance(second, given))
