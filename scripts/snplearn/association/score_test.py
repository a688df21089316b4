"""The score test of many variants against many null models, by matrix products."""

import math
from typing import NamedTuple

import numpy as np
from numba import njit
from scipy.special import log_ndtr

from snplearn.association.null_model import NullModel
from snplearn.core.arrays import Array, Flags, Floats, Indices
from snplearn.stats.carriers import firth_fit
from snplearn.stats.coding import centred, mean_dosage

# With fewer minor alleles than this expected in the rarer outcome, normal theory overstates.
FEW_ALLELES = 20
PROMISING_CHI2 = 3.0
SPARSE_BELOW = 0.01  # mean dosage
_RUN = 64  # people whose calls are checked together for a missing one


class ScoreStatistics(NamedTuple):
    """Arrays of shape (variants, null models). A variant with no variation has NaN."""

    chi2: Floats
    effect: Floats  # on the score per ALT allele, to first order
    error: Floats
    few: Flags  # too few minor alleles for normal theory


def neg_log10_p(chi2: Floats) -> Floats:
    """-log10 p of a chi-square on one degree of freedom, finite however small p is."""
    values: Floats = np.abs(math.log(2) + log_ndtr(-np.sqrt(chi2))) / math.log(10)
    return values


class ScoreTests:
    """A missing call takes the variant's mean in the null model's own people."""

    def __init__(
        self, sample_count: int, nulls: list[NullModel], people: list[Indices] | None = None
    ) -> None:
        """`people` are each null model's among the columns of the genotypes, if not those that it names."""
        people = people or [null.people for null in nulls]
        # Equal weights give the same basis to traits of the same people and covariates.
        keys = [
            (members.tobytes(), null.group.covariates.tobytes())
            if null.trait.family == "normal"
            else index
            for index, (null, members) in enumerate(zip(nulls, people, strict=True))
        ]
        owners, self._basis_of = np.unique(list(map(keys.index, keys)), return_inverse=True)
        self._scale = np.array(
            [
                null.weights[0] / nulls[owners[basis]].weights[0]
                for null, basis in zip(nulls, self._basis_of, strict=True)
            ]
        )
        # Per person: each null model's residual, then for each basis its membership and its columns.
        residuals, self._weights = np.zeros((2, sample_count, len(nulls)), np.float32)
        bases = np.zeros(
            (sample_count, len(owners), 1 + max(null.basis.shape[1] for null in nulls)), np.float32
        )
        self._scores, self._outcomes = np.full((2, len(nulls), sample_count), np.nan, np.float32)
        for index, (null, members) in enumerate(zip(nulls, people, strict=True)):
            residuals[members, index] = null.trait.residual(null.score)
            self._weights[members, index] = null.weights
            self._scores[index, members] = null.trait.exposed(null.score)
            self._outcomes[index, members] = null.trait.values
        for index, owner in enumerate(owners):
            root, basis = nulls[owner].whitening
            bases[people[owner], index, : 1 + basis.shape[1]] = np.c_[
                np.ones_like(root), basis * root[:, None]
            ]
        self._columns = np.hstack([residuals, bases.reshape(sample_count, -1)])
        self._sizes = np.array([len(null.people) for null in nulls])
        self._enough = np.array([FEW_ALLELES / max(null.trait.rarer_share, 1e-9) for null in nulls])
        self._is_poisson = np.array([null.trait.family == "poisson" for null in nulls])

    def test(self, values: Array) -> ScoreStatistics:
        """`values` is (variants, people), as `Genotypes.exact` gives them."""
        mean = mean_dosage(values)
        sparse = mean < SPARSE_BELOW
        products = np.empty((len(values), self._columns.shape[1]), np.float32)
        squares = np.empty((len(values), self._weights.shape[1]), np.float32)
        # The intercept makes centring immaterial, so rare variants skip it and cost only their carriers.
        _add_carriers(
            values, np.flatnonzero(sparse), self._columns, self._weights, products, squares
        )
        dense = centred(values[~sparse] if sparse.any() else values, mean[~sparse])
        products[~sparse] = dense @ self._columns
        squares[~sparse] = np.square(dense, out=dense) @ self._weights

        lacking, lacking_weight = _sum_missing(values, self._columns, self._weights)
        (score, on_basis), (lacking_score, lacking_basis) = map(self._by_model, (products, lacking))
        called = self._sizes - lacking_basis[..., 0]
        filled = on_basis[..., 0] / called.clip(1)
        alt = (filled + (mean * ~sparse)[:, None]) * called
        minor = np.minimum(alt, 2 * called - alt)
        score += filled * lacking_score
        on_basis += filled[..., None] * lacking_basis
        squares = squares + filled**2 * lacking_weight
        variance = squares - self._scale * np.vecdot(on_basis[..., 1:], on_basis[..., 1:])
        variance[(variance <= 1e-4 * squares) | (minor < 0.5)] = np.nan
        effect = score / variance
        found = ScoreStatistics(effect * score, effect, variance**-0.5, minor < self._enough)
        row, model = np.nonzero(found.few & (found.chi2 > PROMISING_CHI2))
        major = 2 * (alt > called)[row, model]
        refits = _firth_on_carriers(
            values, row, model, major, self._scores, self._outcomes, self._is_poisson
        )
        # The refit holds the covariates fixed. This restores the information that they take.
        correction = refits[:, 2] / variance[row, model]
        found.chi2[row, model] = refits[:, 0] * np.minimum(correction, 2)
        found.effect[row, model] = refits[:, 1]
        found.error[row, model] = np.abs(refits[:, 1]) / np.sqrt(found.chi2[row, model].clip(1e-30))
        return found

    def _by_model(self, sums: Array) -> tuple[Floats, Floats]:
        """(variants, null models) sums of the residual, and of membership and each column of the basis."""
        residual, bases = np.hsplit(sums.astype(float), [len(self._sizes)])
        return residual, bases.reshape(len(sums), self._basis_of.max() + 1, -1)[:, self._basis_of]


@njit(cache=True, nogil=True)
def _add_carriers(
    values: Array, rows: Indices, columns: Array, weights: Array, products: Array, squares: Array
) -> None:
    for row in rows:
        products[row], squares[row] = 0, 0
        for person in range(values.shape[1]):
            if values[row, person] > 0:
                _add(
                    np.float32(values[row, person]),
                    columns[person],
                    weights[person],
                    products[row],
                    squares[row],
                )


@njit(cache=True, nogil=True)
def _sum_missing(values: Array, columns: Array, weights: Array) -> tuple[Array, Array]:
    sums = np.zeros((len(values), columns.shape[1]), np.float32)
    weight = np.zeros((len(values), weights.shape[1]), np.float32)
    for row in range(len(values)):
        for first in range(0, values.shape[1], _RUN):
            run, any_missing = values[row, first : first + _RUN], False
            for person in range(len(run)):
                any_missing |= run[person] < 0
            for person in range(len(run) * any_missing):
                if run[person] < 0:
                    _add(
                        np.float32(1),
                        columns[first + person],
                        weights[first + person],
                        sums[row],
                        weight[row],
                    )
    return sums, weight


@njit(cache=True, inline="always")
def _add(
    dosage: np.float32, columns: Array, weights: Array, products: Array, squares: Array
) -> None:
    for column in range(len(columns)):
        products[column] += dosage * columns[column]
    for model in range(len(weights)):
        squares[model] += dosage * dosage * weights[model]


@njit(cache=True, nogil=True)
def _firth_on_carriers(
    values: Array,
    rows: Indices,
    models: Indices,
    majors: Indices,
    scores: Array,
    outcomes: Array,
    is_poisson: Flags,
) -> Floats:
    """Per test: Firth's likelihood-ratio chi-square, the effect, and the information at 0."""
    results = np.zeros((len(rows), 3))
    carriers = np.empty((values.shape[1], 3))
    for test in range(len(rows)):
        row, model, count = rows[test], models[test], 0
        major, poisson = majors[test], is_poisson[model]
        for person in range(values.shape[1]):
            value = values[row, person]
            if value != major and value >= 0 and not np.isnan(outcomes[model, person]):
                carriers[count, 0] = value - major
                carriers[count, 1] = scores[model, person]
                carriers[count, 2] = outcomes[model, person]
                count += 1
        results[test, 0], results[test, 1], results[test, 2], _ = firth_fit(
            carriers[:count], poisson
        )
    return results
