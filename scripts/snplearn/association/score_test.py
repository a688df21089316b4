"""The score test of many variants against many null models, by matrix products."""

import math
from typing import NamedTuple

import numpy as np
from numba import njit
from scipy.special import log_ndtr

from snplearn.association.null_model import NullModel
from snplearn.core.arrays import Array, Flags, Floats, Indices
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
        terms = max(null.basis.shape[1] for null in nulls)
        # Per person and null model: membership, its residual, and a basis orthonormal in its weights.
        columns = np.zeros((sample_count, len(nulls), 2 + terms), np.float32)
        self._weights = np.zeros((sample_count, len(nulls)), np.float32)
        self._scores, self._outcomes = np.full((2, len(nulls), sample_count), np.nan, np.float32)
        for index, null in enumerate(nulls):
            trait, (root, basis) = null.trait, null.whitening
            members = people[index] if people else null.people
            own = columns[:, index]
            own[members, 0], own[members, 1] = 1, trait.residual(null.score)
            own[members, 2 : 2 + basis.shape[1]] = basis * root[:, None]
            self._weights[members, index] = null.weights
            self._scores[index, members], self._outcomes[index, members] = (
                trait.exposed(null.score),
                trait.values,
            )
        self._columns = columns.reshape(sample_count, -1)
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

        missing, missing_weight = _sum_missing(values, self._columns, self._weights)
        by_model, missing = (
            each.reshape(*squares.shape, -1).astype(float) for each in (products, missing)
        )
        called = self._sizes - missing[..., 0]
        filled = by_model[..., 0] / called.clip(1)
        alt = (filled + (mean * ~sparse)[:, None]) * called
        minor = np.minimum(alt, 2 * called - alt)
        by_model += filled[..., None] * missing
        squares = squares + filled**2 * missing_weight
        variance = squares - np.vecdot(by_model[..., 2:], by_model[..., 2:])
        variance[(variance <= 1e-4 * squares) | (minor < 0.5)] = np.nan
        effect = by_model[..., 1] / variance
        found = ScoreStatistics(
            effect * by_model[..., 1], effect, variance**-0.5, minor < self._enough
        )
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
                carriers[count, 1], carriers[count, 2] = (
                    scores[model, person],
                    outcomes[model, person],
                )
                count += 1
        effect, (null, gradient, information) = 0.0, _penalised(carriers[:count], poisson, 0.0)
        best, results[test, 2] = null, information
        step = max(min(gradient / information, 2.0), -2.0)
        for _ in range(60):
            if abs(step) < 1e-4:
                break
            value, gradient, information = _penalised(carriers[:count], poisson, effect + step)
            if value > best:
                best, effect, step = (
                    value,
                    effect + step,
                    max(min(gradient / information, 2.0), -2.0),
                )
            else:
                step /= 2
        results[test, 0], results[test, 1] = 2 * (best - null), effect
    return results


@njit(cache=True)
def _penalised(carriers: Floats, poisson: bool, effect: float) -> tuple[float, float, float]:
    """Firth's log-likelihood in one effect, with its gradient and information."""
    value = gradient = skew = 0.0
    information = 1e-12
    for index in range(len(carriers)):
        dosage, outcome = carriers[index, 0], carriers[index, 2]
        score = carriers[index, 1] + effect * dosage
        mean = math.exp(score) if poisson else 1 / (1 + math.exp(-score))
        weight = mean if poisson else mean * (1 - mean)
        value += outcome * score - (mean if poisson else np.logaddexp(0, score))
        gradient += dosage * (outcome - mean)
        information += dosage**2 * weight
        skew += dosage**3 * weight * (1 if poisson else 1 - 2 * mean)
    return value + math.log(information) / 2, gradient + skew / (2 * information), information
