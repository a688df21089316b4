"""The case-control trait."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.special import bdtr, expit, logit

from snplearn.core.arrays import Array, Flags, Floats, Indices
from snplearn.stats.linear import residual_score, with_intercept
from snplearn.stats.logistic import fit_logistic, log_loss
from snplearn.stats.regression import Regression
from snplearn.stats.roc import Gap, Interval, auc, auc_interval, average_precision, delong_gap
from snplearn.traits.kinds import CASE_CONTROL
from snplearn.traits.trait import Adjustment, Trait


@dataclass(frozen=True)
class CaseControl(Trait):
    """Values are 1 for a case and 0 for a control. Scores are log odds."""

    kind = CASE_CONTROL
    family = "bernoulli"

    @property
    def groups(self) -> dict[str, Flags]:
        return {"cases": self.affected, "controls": ~self.affected}

    @property
    def informative(self) -> int:
        return min(self.counts.values())

    def needed(self, informative: int) -> str:
        return f"{informative} of each"

    @property
    def strata(self) -> Indices:
        return self.values.astype(int)

    @property
    def intercept(self) -> float:
        log_odds: float = logit(self.values.mean())
        return log_odds

    def reported(self, score: Floats, offsets: Floats) -> Floats:
        """The mean risk over the offsets is nearly a straight line in log odds, so a linear model stays one.

        The intercept gives this trait's share of cases.
        """
        risk = expit(score[:, None] + offsets).mean(axis=1)
        mean, spread = score.mean(), max(float(score.std()), 1e-9)
        design = with_intercept((score - mean) / spread)
        slope = np.clip(
            fit_logistic(design, risk, tolerance=1e-14).coefficients[1] / spread, 1e-3, 1
        )
        shares = np.full(len(risk), self.values.mean())
        (intercept,) = fit_logistic(
            design[:, :1], shares, offset=slope * (score - mean)
        ).coefficients
        return np.array([intercept - slope * mean, slope])

    def residual(self, score: Floats) -> Floats:
        residual: Floats = self.values - expit(score)
        return residual

    def variance(self, score: Floats) -> Floats:
        risk: Floats = expit(score)
        return risk * (1 - risk)

    def loss(self, score: Floats, used: Flags | bool = True) -> Floats:
        each = log_loss(score, self.values.astype(score.dtype))
        loss: Floats = (each * used).sum(axis=-1, dtype=float)
        return loss

    def slopes(self, score: Array, along: Array, used: Flags) -> tuple[Array, Array]:
        """As for any trait, but in the scores' own precision, which is several times as fast."""
        risk = 1 / (1 + np.exp(-score.clip(-30, 30)))
        return (self.values.astype(score.dtype) - risk) * used, (risk * (1 - risk) * used)[
            :, None
        ] * along

    def regress(self, design: Floats, **options: Any) -> Regression:
        return fit_logistic(design, self.values, **options)

    @property
    def is_high(self) -> Flags:
        return self.affected

    def contrast(self, residual: Floats) -> tuple[Flags, Flags]:
        return self.affected, ~self.affected

    def interval(
        self, score: Floats, unrelated: Flags, given: Adjustment | None = None
    ) -> Interval:
        return auc_interval(score, self.affected, unrelated, given.strata if given else None)

    def _more_metrics(self, score: Floats, given: Adjustment) -> dict[str, float]:
        is_case, right = self.affected, self.is_called_right(score)
        sensitivity, specificity = right[is_case].mean(), right[~is_case].mean()
        return {
            "accuracy": right.mean(),
            "balanced_accuracy": (sensitivity + specificity) / 2,
            "sensitivity": sensitivity,
            "specificity": specificity,
            "average_precision": average_precision(score, is_case),
            **self.counts,
            "auc_residual": auc(residual_score(score, given.covariates), is_case),
        }

    def gap(self, first: Array, second: Array, given: Adjustment | None = None) -> Gap:
        return delong_gap(first, second, self.affected, given.strata if given else None)

    def compare(self, first: Array, second: Array, given: Adjustment) -> tuple[float, ...]:
        """DeLong's test of the adjusted AUCs, and McNemar's exact test of who is called rightly."""
        gap, p = super().compare(first, second, given)
        right, other_right = self.is_called_right(first), self.is_called_right(second)
        only, other_only = int(np.sum(right & ~other_right)), int(np.sum(other_right & ~right))
        return (
            gap,
            p,
            only,
            other_only,
            min(2 * float(bdtr(min(only, other_only), only + other_only, 0.5)), 1.0),
        )


def cases_of(trait: Trait) -> Flags:
    """Who is a case, for an analysis that has no meaning in another kind of trait."""
    if not isinstance(trait, CaseControl):
        raise TypeError("This analysis needs cases and controls.")
    return trait.affected
