"""What a trait looks like with no genotypes: the one model that tests and methods start from."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from snplearn.core.arrays import Floats, Indices
from snplearn.stats.linear import orthonormal_basis, with_intercept
from snplearn.stats.logistic import RIDGE, Regression
from snplearn.traits.study import Participants
from snplearn.traits.trait import Group, Trait


@dataclass(frozen=True)
class NullModel:
    """A trait regressed on covariates, cohort and PCs, in one group of people."""

    group: Group

    @classmethod
    def of_unrelated(cls, participants: Participants, among: Indices | None = None) -> "NullModel":
        """In a set with no relatives, as its tests need: of everyone, or of some people."""
        if among is None:
            return cls(participants.group(np.flatnonzero(participants.samples["unrelated"])))
        return cls(participants.group(among[participants.unrelated_among(among)]))

    @property
    def people(self) -> Indices:
        return self.group.people

    @property
    def trait(self) -> Trait:
        return self.group.trait

    @cached_property
    def basis(self) -> Floats:
        """(people, terms) uncorrelated columns of variance 1 that span the intercept and covariates."""
        basis: Floats = orthonormal_basis(self.group.covariates) * np.sqrt(len(self.group))
        return basis

    @cached_property
    def fit(self) -> Regression:
        """The maximum-likelihood fit on `basis`, for tests."""
        return self.trait.regress(self.basis, ridge=RIDGE)

    def offset(self, group: Group) -> Floats:
        """Any group's score from covariates alone, centred on this one."""
        offset: Floats = (group.covariates - self.group.covariates.mean(axis=0)) @ self._shrunk[1:]
        return offset

    def residual(self, group: Group) -> Floats:
        """Any group's values, less what covariates predict by least squares."""
        residual: Floats = (
            group.trait.values - with_intercept(group.covariates) @ self._least_squares
        )
        return residual

    @cached_property
    def _shrunk(self) -> Floats:
        # The ridge keeps a cohort or category of one class from an infinite offset.
        ridge = np.r_[1e-8, np.ones(self.group.covariates.shape[1])]
        return self.trait.regress(with_intercept(self.group.covariates), ridge=ridge).coefficients

    @cached_property
    def _least_squares(self) -> Floats:
        return np.linalg.lstsq(with_intercept(self.group.covariates), self.trait.values, 1e-8)[0]
