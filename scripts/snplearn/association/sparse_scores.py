"""Score tests of sparse (units, people) dosages, such as rare variants and their sums."""

from typing import NamedTuple

import numpy as np
from numba import njit
from scipy.sparse import csr_array
from scipy.special import ndtr, ndtri

from snplearn.association.null_model import NullModel
from snplearn.association.null_models import LEAST_RATIO
from snplearn.core.arrays import Array, Floats, Indices
from snplearn.stats.carriers import firth_fit, saddlepoint_p
from snplearn.stats.quadratic import SMALLEST_P

NORMAL_UP_TO_Z = 2
CARRYING = (
    0.05  # of a unit's largest dosage; those with less, as for a missing call, sum to a normal part
)


class Scores(NamedTuple):
    """By unit. One that the covariates explain has a variance and a z of 0."""

    z: Floats  # corrected, so that its normal tails are the p
    variance: Floats  # in unrelated people
    on_basis: Floats  # (units, terms): the weighted unit's products with the orthonormal covariates

    @property
    def p(self) -> Floats:
        p: Floats = (2 * ndtr(-np.abs(self.z))).clip(SMALLEST_P)
        return p


class SparseScores:
    """`relatives` is twice the kinship of the null model's people."""

    def __init__(self, null: NullModel, relatives: csr_array | None = None) -> None:
        self.null, self._relatives = null, relatives
        root, basis = (each.astype(float) for each in null.whitening)
        whitened = null.trait.residual(null.score) / root
        self.residual: Floats = root * (whitened - basis @ (whitened @ basis))
        self._weighted, self._unweighted = basis * root[:, None], basis / root[:, None]
        self._outcomes = np.c_[null.trait.exposed(null.score), null.trait.values]
        self._is_normal = null.trait.family == "normal"
        self._is_poisson = null.trait.family == "poisson"

    def test(
        self, units: csr_array, expected: Floats | float = 0.0, ratio: Floats | float = 1.0
    ) -> Scores:
        """The scores are taken to have an `expected` value, and `ratio` times their variance.

        Few cases among the carriers lengthen the tails, which the saddlepoint corrects. Where it would
        shorten them, normal theory stands.
        """
        squares, on_basis = self._squares(units), units @ self._weighted
        variance = squares - np.vecdot(on_basis, on_basis)
        variance[variance <= 1e-4 * squares] = 0
        score = (units @ self.residual - expected) / np.sqrt(ratio)
        z = score / np.sqrt(np.where(variance, variance, np.inf))
        if not self._is_normal:
            far = np.flatnonzero(np.abs(z) > NORMAL_UP_TO_Z)
            rows = units.indptr, units.indices, units.data
            p = _saddlepoints(
                rows,
                far,
                score,
                variance,
                on_basis,
                self._unweighted,
                self._outcomes,
                self._is_poisson,
            )
            z[far] = np.copysign(np.minimum(np.abs(z[far]), -ndtri(p.clip(0, 1) / 2)), z[far])
        return Scores(z, variance, on_basis)

    def effects(self, units: csr_array) -> tuple[Floats, Floats]:
        """On the score, per unit of dosage, and their errors. Firth's method keeps them finite."""
        squares, variance = self._squares(units), self.test(units, units @ self.residual).variance
        variance = np.where(variance, variance, np.nan)
        if self._is_normal:
            return units @ self.residual / variance, variance**-0.5
        effect, information = _firth_fits(
            (units.indptr, units.indices, units.data), self._outcomes, self._is_poisson
        )
        # That fit holds the covariates fixed. This restores the information that they take.
        return effect * squares / variance, np.sqrt(squares / variance / information)

    def ratios(self, units: csr_array, usual: float) -> Floats:
        """Each unit's variance ratio. The `usual` one holds if relatives share it as they do the genome."""
        kin = self._relatives
        if kin is None or not kin.nnz:
            return np.full(units.shape[0], usual)
        shared = units.multiply(units @ kin).sum(axis=1) / units.power(2).sum(axis=1).clip(1e-12)
        ratios: Floats = 1 + (usual - 1) * shared / (kin.data @ kin.data / kin.shape[0])
        return ratios.clip(max(min(usual, 1) ** 2, LEAST_RATIO))

    def _squares(self, units: csr_array) -> Floats:
        squared = csr_array((units.data**2, units.indices, units.indptr), shape=units.shape)
        squares: Floats = squared @ self.null.weights
        return squares


Rows = tuple[Indices, Indices, Floats]  # of a CSR matrix: starts, columns and values


@njit(cache=True)
def _carriers(people: Indices, dosages: Floats, outcomes: Floats) -> Floats:
    return np.column_stack((dosages, outcomes[people]))


@njit(cache=True, nogil=True)
def _saddlepoints(
    rows: Rows,
    units: Indices,
    score: Floats,
    variance: Floats,
    on_basis: Floats,
    unweighted: Floats,
    outcomes: Floats,
    poisson: bool,
) -> Floats:
    (starts, columns, values), p = rows, np.empty(len(units))
    for index, unit in enumerate(units):
        people, dosages = (
            columns[starts[unit] : starts[unit + 1]],
            values[starts[unit] : starts[unit + 1]],
        )
        carrying = dosages > CARRYING * dosages.max()
        people = people[carrying]
        adjusted = dosages[carrying] - unweighted[people] @ on_basis[unit]
        p[index] = saddlepoint_p(
            _carriers(people, adjusted, outcomes), poisson, score[unit], variance[unit]
        )
    return p


@njit(cache=True, nogil=True)
def _firth_fits(rows: Rows, outcomes: Floats, poisson: bool) -> Array:
    starts, columns, values = rows
    fits = np.empty((2, len(starts) - 1))
    for unit in range(len(starts) - 1):
        own = slice(starts[unit], starts[unit + 1])
        _, fits[0, unit], _, fits[1, unit] = firth_fit(
            _carriers(columns[own], values[own], outcomes), poisson
        )
    return fits
