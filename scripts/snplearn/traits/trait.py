"""What differs between kinds of trait. A method asks its trait, and never which kind that is."""

from dataclasses import dataclass
from typing import Protocol, Self

import numpy as np

from snplearn.core.arrays import Flags, Floats, Indices
from snplearn.stats.logistic import Regression


class Trait(Protocol):
    """The values of some people. A score is on the scale of the link: log odds for case and control."""

    @property
    def values(self) -> Floats: ...

    @property
    def loss_name(self) -> str:
        """The loss that networks train on: a key of `networks.losses.LOSSES`."""

    @property
    def strata(self) -> Indices:
        """The group of each person, from 0, whose share every split and fold keeps."""

    @property
    def is_scarce(self) -> Flags:
        """Who is worth the most to a test, and so stays where one of two relatives must go."""

    @property
    def intercept(self) -> float:
        """The score of a person of whom nothing else is known."""

    def with_values(self, values: Floats) -> Self:
        """A trait of the same kind."""

    def take(self, people: Indices | Flags | slice) -> Self: ...

    def expected(self, score: Floats) -> Floats:
        """The mean value at a score: the inverse of the link."""

    def variance(self, score: Floats) -> Floats:
        """The variance of the value at a score, which is a person's weight in a regression."""

    def residual(self, score: Floats) -> Floats: ...

    def loss(self, score: Floats) -> Floats:
        """Each person's negative log-likelihood."""

    def regress(
        self,
        design: Floats,
        *,
        offset: Floats | float = 0.0,
        ridge: Floats | float = 1e-8,
        firth: bool = False,
        start: Floats | None = None,
        held_at_zero: int = 0,
        tolerance: float = 1e-9,
    ) -> Regression:
        """Fit the (people, terms) `design`. `stats.logistic.fit_logistic` describes the options."""

    def is_called_right(self, score: Floats) -> Flags: ...

    def discrimination(self, score: Floats, strata: Indices | None = None) -> float:
        """How well a score ranks the people, within `strata` if given. Higher is better."""

    def metrics(
        self, score: Floats, covariates: Floats, strata: Indices, unrelated: Flags
    ) -> dict[str, float]:
        """One row of metrics.tsv. `strata` groups people whose covariates predict the same."""


@dataclass(frozen=True)
class Group:
    """Some of a study's people, such as a split's fit people."""

    people: Indices  # columns of the study's genotypes
    trait: Trait
    covariates: Floats  # (people, terms), with cohort and PCs

    def __len__(self) -> int:
        return len(self.people)

    def take(self, chosen: Indices | Flags) -> "Group":
        return Group(self.people[chosen], self.trait.take(chosen), self.covariates[chosen])

    def in_store_order(self) -> "Group":
        """The fastest to read, for methods to which the order of people is immaterial."""
        return self.take(np.argsort(self.people))

    def joined(self, other: "Group") -> "Group":
        trait = self.trait.with_values(np.r_[self.trait.values, other.trait.values])
        return Group(
            np.r_[self.people, other.people], trait, np.r_[self.covariates, other.covariates]
        )
