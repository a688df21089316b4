"""Maximum-likelihood effects of many variants against one null model. Missing calls sit out."""

from functools import cached_property
from typing import NamedTuple

import numpy as np
from numba import njit

from snplearn.association.null_model import NullModel
from snplearn.core.arrays import Array, Flags, Floats
from snplearn.stats.coding import centred, mean_dosage
from snplearn.stats.linear import chi2_of_t

STEPS, LONGEST_STEP = 4, 3


class Refit(NamedTuple):
    effect: Floats
    error: Floats
    chi2: Floats


class Refits:
    """`values` are (variants, people), of the null model's people."""

    def __init__(self, null: NullModel) -> None:
        self._null, self._trait = null, null.trait

    def linear(self, values: Array) -> Refit:
        """Least squares, with the chi-square that has the p of the t-test."""
        basis = self._null.basis / np.sqrt(len(self._null.group))
        columns = np.c_[basis, self._trait.values - self._null.score]
        dosages = centred(values, mean_dosage(values)).astype(float)
        products = np.c_[dosages @ columns, np.vecdot(dosages, dosages)]
        own, shared, left, freedom = _without_missing(values, columns, products).T
        own = np.where((own > 1e-4 * products[:, -1]) & (freedom > 0), own, np.nan)
        effect = shared / own
        error = np.sqrt((left - effect * shared).clip(1e-12) / own / freedom)
        return Refit(effect, error, chi2_of_t(effect / error, freedom.clip(1)))

    def at_null(self, values: Array) -> Refit:
        """The score test with its exact variance, and the effect to first order."""
        dosages, called = self._dosages(values), values >= 0
        step, information, *_ = self._step(self._start(len(values)), dosages, called)
        return Refit(step, information**-0.5, step**2 * information)

    def newton(self, values: Array, wald: bool) -> Refit:
        """With Wald's chi-square, or the likelihood ratio.

        It keeps the null's curvature in the covariates, which makes each step a matrix product.
        An effect too large for that, or one that has not settled, is NaN.
        """
        dosages, called, basis = self._dosages(values), values >= 0, self._basis[0]
        start = self._start(len(values))
        score = self._start(len(values))
        effect = np.zeros(len(values))
        gradients = []
        for _ in range(STEPS):
            step, information, gradient, overlap = self._step(score, dosages, called)
            step = step.clip(-LONGEST_STEP, LONGEST_STEP)
            score += step[:, None] * dosages + (gradient - step[:, None] * overlap) @ basis.T
            effect += step
            gradients.append(gradient)
        settled = (step**2 * information < 1e-5) & (
            np.vecdot(overlap, overlap) < 0.005 * information
        )
        effect = np.where(settled, effect, np.nan)
        if wald:
            return Refit(effect, information**-0.5, effect**2 * information)
        gain = self._trait.loss(start, called) - self._trait.loss(score, called)
        # Without the people who have no call, the covariates alone would gain this much.
        chi2 = (2 * gain - np.vecdot(gradients[0], gradients[0])).clip(1e-30)
        return Refit(effect, np.abs(effect) / np.sqrt(chi2), chi2)

    def _start(self, count: int) -> Array:
        return np.tile(self._null.score.astype(np.float32), (count, 1))

    def _dosages(self, values: Array) -> Array:
        dosages, (basis, pulled) = centred(values, mean_dosage(values)), self._basis
        dosages -= dosages @ pulled @ basis.T
        return dosages

    def _step(
        self, score: Array, dosages: Array, called: Flags
    ) -> tuple[Floats, Floats, Array, Array]:
        residual, pull = self._trait.slopes(score, dosages[:, None], called)
        gradient, overlap = residual @ self._basis[0], pull[:, 0] @ self._basis[0]
        information = (np.vecdot(pull[:, 0], dosages) - np.vecdot(overlap, overlap)).clip(1e-6)
        step = (np.vecdot(residual, dosages) - np.vecdot(overlap, gradient)) / information
        return step, information, gradient, overlap

    @cached_property
    def _basis(self) -> tuple[Array, Array]:
        """The covariates, orthonormal in the null's information, and that information times them."""
        basis, everyone = self._null.basis, np.ones((1, len(self._null.group)), bool)
        (pulled,) = self._trait.slopes(self._null.score[None], basis.T[None].copy(), everyone)[1]
        sizes, turn = np.linalg.eigh(pulled @ basis)
        turn = turn[:, sizes > 1e-3] / np.sqrt(sizes[sizes > 1e-3])
        return (basis @ turn).astype(np.float32), (pulled.T @ turn).astype(np.float32)


@njit(cache=True, nogil=True)
def _without_missing(values: Array, columns: Floats, products: Floats) -> Floats:
    """Per variant, among its called people and given the covariates: the dosage's sum of squares,
    its product with the trait, the trait's sum of squares, and the degrees of freedom.

    `columns` are the covariates and then the trait. `products` are the dosage's with those and itself.
    """
    terms, whole, results = columns.shape[1] - 1, columns.T @ columns, np.empty((len(values), 4))
    gram = np.empty((terms + 2, terms + 2))
    for row in range(len(values)):
        missing = columns[np.flatnonzero(values[row] < 0)]
        gram[:-1, :-1] = whole - missing.T @ missing
        gram[-1] = products[row]
        gram[:, -1] = products[row]
        freedom = len(columns) - len(missing) - 1.0
        for term in range(terms):
            if gram[term, term] > 1e-9:  # a cohort with no call drops out
                freedom -= 1
                for other in range(term + 1, terms + 2):
                    share = gram[other, term] / gram[term, term]
                    for column in range(term + 1, terms + 2):
                        gram[other, column] -= share * gram[term, column]
        results[row] = gram[-1, -1], gram[-1, -2], gram[-2, -2], freedom
    return results
