"""The quantitative trait."""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from snplearn.core.arrays import Array, Flags, Floats, Indices
from snplearn.stats.influence import Measured, correlation
from snplearn.stats.linear import fit_linear, residuals
from snplearn.stats.normalising import is_normal_given, normalised
from snplearn.stats.regression import Regression
from snplearn.stats.roc import Gap, Interval
from snplearn.traits.kinds import QUANTITATIVE
from snplearn.traits.trait import Adjustment, Trait

# The variance that gives a person the weight of one in a balanced logistic regression, so that a
# method's penalties mean the same for every kind.
TRAINING_NOISE = 4.0
TAIL = 0.005  # of the people at each end, who are pulled in when the unit is measured


@dataclass(frozen=True)
class Quantitative(Trait):
    """A value stands for `origin` + `step` x value, in the trait's units. So does a score."""

    kind = QUANTITATIVE
    family = "normal"

    lots: Array  # drawn by ID, to break ties whatever the order of the files
    origin: float = 0.0
    step: float = 1.0
    noise: float | None = None  # its variance, which is otherwise estimated at each score
    fitted: int = 0  # terms that such a score has

    @property
    def affected(self) -> Flags:
        return np.zeros(len(self.values), bool)

    @property
    def groups(self) -> dict[str, Flags]:
        return {"people": ~self.affected}

    @property
    def informative(self) -> int:
        return len(self.values) // 2 * bool((self.values != self.values[:1]).any())

    @property
    def rarer_share(self) -> float:
        """It is tested as normal, so normal theory always holds."""
        return np.inf

    def needed(self, informative: int) -> str:
        return f"{2 * informative}, whose values vary"

    @property
    def strata(self) -> Indices:
        return np.searchsorted(np.quantile(self.values, [0.25, 0.5, 0.75]), self.values)

    @property
    def unit(self) -> float:
        return self.step

    @property
    def intercept(self) -> float:
        return float(self.values.mean())

    @property
    def centre(self) -> float:
        return self.origin + self.step * self.intercept

    def for_training(self, fit: Indices, covariates: Floats) -> Self:
        own = self.values[fit]
        # Many covariates can fit a few people all but exactly.
        spread = max(residuals(own, covariates[fit]).std(), own.std() / 20, 1e-300)
        return replace(
            self._scaled(float(own.mean()), spread / TRAINING_NOISE**0.5), noise=TRAINING_NOISE
        )

    def for_tests(self, covariates: Floats) -> Self:
        """Rank-normalised after the covariates, unless they leave it normal."""
        terms = covariates.shape[1] + 1
        if is_normal_given(self.values, covariates):
            scaled = self._scaled(
                float(self.values.mean()), float(residuals(self.values, covariates).std()) + 1e-300
            )
            return replace(scaled, noise=None, fitted=terms)
        scores = normalised(self.values, covariates, self.lots)
        # By Stein's lemma, this slope takes a small effect on the scores to its effect on the values.
        bounded = self.values.clip(*np.quantile(self.values, [TAIL, 1 - TAIL]))
        left = residuals(scores, covariates)
        slope = max(float(left @ bounded), 0) / (left @ left + 1e-12) or self.values.std()
        return replace(
            self,
            values=scores,
            origin=self.centre,
            step=self.step * float(slope),
            noise=None,
            fitted=terms,
            is_ranked=True,
        )

    def _scaled(self, middle: float, size: float) -> Self:
        origin, step = self.origin + self.step * middle, self.step * size
        return replace(self, values=(self.values - middle) / size, origin=origin, step=step)

    def _noise_at(self, score: Floats) -> Any:
        if self.noise:
            return self.noise
        squares = np.square(self.values - score).sum(axis=-1, keepdims=True)
        return squares.clip(1e-12) / max(len(self.values) - self.fitted, 1)

    def residual(self, score: Floats) -> Floats:
        residual: Floats = (self.values - score) / self._noise_at(score)
        return residual

    def variance(self, score: Floats) -> Floats:
        variance: Floats = np.ones(len(self.values)) / self._noise_at(score)
        return variance

    def loss(self, score: Floats, used: Flags | bool = True) -> Floats:
        loss: Floats = (np.square(self.values - score) * used).sum(axis=-1) / (
            2 * (self.noise or 1)
        )
        return loss

    def regress(self, design: Floats, **options: Any) -> Regression:
        return fit_linear(design, self.values, self.noise, **options)

    def _correlation(self, score: Floats, given: Adjustment | None) -> Measured:
        return correlation(
            score, self.values, given.covariates if given else np.zeros((len(score), 0))
        )

    def interval(
        self, score: Floats, unrelated: Flags, given: Adjustment | None = None
    ) -> Interval:
        """The squared correlation. It keeps its sign, so that a score the wrong way round is under 0."""
        return Interval(
            *(r * abs(r) for r in self._correlation(score, given).interval(unrelated, -1))
        )

    def _more_metrics(self, score: Floats, given: Adjustment) -> dict[str, float]:
        return {"rmse": np.sqrt(np.mean((self.values - score) ** 2)), **self.counts}

    def gap(self, first: Array, second: Array, given: Adjustment | None = None) -> Gap:
        one, other = (self._correlation(each, given).signed_square() for each in (first, second))
        return one.against(other)

    def compare(self, first: Array, second: Array, given: Adjustment) -> tuple[float, ...]:
        """The correlations are tested, as their squares are far from normal near 0."""
        p = self._correlation(first, given).against(self._correlation(second, given)).p
        return self.gap(first, second, given).value, p
