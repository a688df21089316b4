"""What a trait looks like with no genotypes: the one model that tests and methods start from."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from snplearn.core.arrays import Array, Flags, Floats, Indices
from snplearn.stats.linear import orthonormal_basis, residuals, with_intercept
from snplearn.stats.normalising import normal_scores
from snplearn.stats.regression import RIDGE, Regression
from snplearn.traits.study import Participants
from snplearn.traits.trait import Group, Trait


@dataclass(frozen=True)
class NullModel:
    """A trait regressed on covariates, cohort and PCs, in one group of people."""

    group: Group
    mixed_score: Floats | float = 0.0  # each person's by a mixed model, as an offset
    like: NullModel | None = None  # one of the same group, whose work this one starts from
    is_fitted: bool = False  # whether that offset holds the covariates' part already

    @classmethod
    def of_unrelated(cls, participants: Participants, among: Indices | None = None) -> NullModel:
        """In a set with no relatives, as its tests need: of everyone, or of some people."""
        if among is None:
            people: Indices = np.flatnonzero(participants.samples["unrelated"])
        else:
            people = among[participants.unrelated_among(among)]
        return cls(participants.group(people).for_tests())

    @property
    def people(self) -> Indices:
        return self.group.people

    @property
    def trait(self) -> Trait:
        return self.group.trait

    @cached_property
    def basis(self) -> Floats:
        """(people, terms) uncorrelated columns of variance 1 that span the intercept and covariates."""
        if self.like:
            return self.like.basis
        basis: Floats = orthonormal_basis(self.group.covariates) * np.sqrt(len(self.group))
        return basis

    @cached_property
    def fit(self) -> Regression:
        """The maximum-likelihood fit on `basis`, for tests."""
        start = self.like.fit.coefficients if self.like else None
        return self.trait.regress(self.basis, offset=self.mixed_score, ridge=RIDGE, start=start)

    @cached_property
    def score(self) -> Floats:
        """Each person's, by that fit."""
        if self.is_fitted:
            return self.mixed_score_of(slice(None))
        score: Floats = self.mixed_score + self.basis @ self.fit.coefficients
        return score

    def score_for_tests(self) -> Floats:
        """Moved so that a ranked trait's residuals are normal, which a strong offset would undo."""
        if not self.trait.is_ranked:
            return self.score
        left = self.trait.values - self.score
        return self.trait.values - left.std() * residuals(
            normal_scores(left), self.group.covariates
        )

    @cached_property
    def weights(self) -> Floats:
        return self.trait.variance(self.score).clip(1e-12)

    def mixed_score_of(self, people: Flags | slice) -> Floats:
        return np.broadcast_to(self.mixed_score, len(self.group))[people]

    def whitened(self, terms: Array) -> Array:
        """(terms, people), weighted and with the covariates removed, so that least squares applies."""
        root, basis = self.whitening
        weighted = terms.astype(np.float32, copy=False) * root
        left: Array = weighted - weighted @ basis @ basis.T
        return left

    @cached_property
    def whitened_trait(self) -> Array:
        """Its product with a whitened term of length 1 is the score test's z."""
        return (self.trait.residual(self.score) / np.sqrt(self.weights)).astype(np.float32)

    @property
    def leverage(self) -> Floats:
        """How far each person's fitted value follows their own."""
        leverage: Floats = np.square(self.whitening[1], dtype=float).sum(axis=1)
        return leverage

    @cached_property
    def whitening(self) -> tuple[Array, Array]:
        """The root of each person's weight, and orthonormal columns that span the basis times it."""
        root = np.sqrt(self.weights)
        weighted = self.basis * root[:, None]
        gram = weighted.T @ weighted + RIDGE * np.eye(weighted.shape[1])
        basis = weighted @ np.linalg.inv(np.linalg.cholesky(gram)).T
        return root.astype(np.float32), basis.astype(np.float32)

    def slopes(self, terms: Floats, steepest: float) -> Floats:
        """The score per unit of (people, k) predicted residuals: from 0 to `steepest` times the theory's."""
        weight, design = self.weights.mean(), with_intercept(terms)
        ridge = np.r_[1e-8, np.full(terms.shape[1], weight**2)]
        fit = self.trait.regress(design, offset=self.score, ridge=ridge, tolerance=1e-4)
        slopes: Floats = fit.coefficients[1:].clip(0, steepest / weight)
        return slopes

    def offset(self, group: Group) -> Floats:
        """Any group's score from covariates alone, centred on this one."""
        offset: Floats = (group.covariates - self.group.covariates.mean(axis=0)) @ self.effects
        return offset

    def residual(self, group: Group) -> Floats:
        """Any group's values, or martingale residuals, less what covariates predict by least squares."""
        residual: Floats = (
            self._response(group) - with_intercept(group.covariates) @ self._least_squares
        )
        return residual

    def _response(self, group: Group) -> Floats:
        return group.trait.response(self.offset(group))

    @cached_property
    def effects(self) -> Floats:
        """Of the covariates. A ridge keeps a cohort or category of one class from an infinite one."""
        ridge = np.r_[1e-8, np.ones(self.group.covariates.shape[1])]
        fit = self.trait.regress(with_intercept(self.group.covariates), ridge=ridge)
        return fit.coefficients[1:]

    @cached_property
    def _least_squares(self) -> Floats:
        return np.linalg.lstsq(
            with_intercept(self.group.covariates), self._response(self.group), 1e-8
        )[0]
