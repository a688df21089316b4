"""The case-control trait."""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from scipy.special import expit, logit

from snplearn.core.arrays import Flags, Floats, Indices
from snplearn.stats.linear import residual_score
from snplearn.stats.logistic import Regression, fit_logistic, log_loss
from snplearn.stats.roc import auc, auc_interval, average_precision
from snplearn.traits.trait import Trait

SCARCE_SHARE = 1 / 3


@dataclass(frozen=True)
class CaseControl:
    """A `Trait` whose values are 1 for a case and 0 for a control. Its link is the logit."""

    values: Floats
    loss_name = "cross_entropy"

    @property
    def is_case(self) -> Flags:
        is_case: Flags = self.values == 1
        return is_case

    @property
    def strata(self) -> Indices:
        return self.values.astype(int)

    @property
    def is_scarce(self) -> Flags:
        scarce: Flags = np.bincount(self.strata)[self.strata] < SCARCE_SHARE * len(self.values)
        return scarce

    @property
    def intercept(self) -> float:
        log_odds: float = logit(self.values.mean())
        return log_odds

    def with_values(self, values: Floats) -> Self:
        return replace(self, values=values)

    def take(self, people: Indices | Flags | slice) -> Self:
        return self.with_values(self.values[people])

    def expected(self, score: Floats) -> Floats:
        risk: Floats = expit(score)
        return risk

    def variance(self, score: Floats) -> Floats:
        risk = self.expected(score)
        return risk * (1 - risk)

    def residual(self, score: Floats) -> Floats:
        return self.values - self.expected(score)

    def loss(self, score: Floats) -> Floats:
        return log_loss(score, self.values)

    def regress(self, design: Floats, **options: Any) -> Regression:
        return fit_logistic(design, self.values, **options)

    def is_called_right(self, score: Floats) -> Flags:
        """A person is called a case when their log odds are above 0."""
        right: Flags = (score > 0) == self.is_case
        return right

    def discrimination(self, score: Floats, strata: Indices | None = None) -> float:
        return auc(score, self.is_case, strata)

    def metrics(
        self, score: Floats, covariates: Floats, strata: Indices, unrelated: Flags
    ) -> dict[str, float]:
        is_case, right = self.is_case, self.is_called_right(score)
        raw = auc_interval(score, is_case, unrelated)
        adjusted = auc_interval(score, is_case, unrelated, strata)
        sensitivity, specificity = right[is_case].mean(), right[~is_case].mean()
        return {
            "auc": raw.value,
            "auc_low": raw.low,
            "auc_high": raw.high,
            "auc_adjusted": adjusted.value,
            "auc_adjusted_low": adjusted.low,
            "auc_adjusted_high": adjusted.high,
            "accuracy": right.mean(),
            "balanced_accuracy": (sensitivity + specificity) / 2,
            "sensitivity": sensitivity,
            "specificity": specificity,
            "average_precision": average_precision(score, is_case),
            "cases": int(is_case.sum()),
            "controls": int((~is_case).sum()),
            "auc_residual": auc(residual_score(score, covariates), is_case),
        }


def cases_of(trait: Trait) -> Flags:
    """Who is a case, for an analysis that has no meaning in another kind of trait."""
    if not isinstance(trait, CaseControl):
        raise TypeError("This analysis needs cases and controls.")
    return trait.is_case
