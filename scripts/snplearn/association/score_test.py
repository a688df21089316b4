"""The logistic score test of many variants in many sets of people, by matrix products."""

import math
from typing import NamedTuple

import numpy as np
from numba import njit
from scipy.special import expit, log_ndtr

from snplearn.association.null_model import NullModel
from snplearn.core.arrays import Array, Flags, Floats, Indices
from snplearn.stats.coding import centred, mean_dosage
from snplearn.stats.logistic import log_loss

# With fewer minor alleles than this expected in the smaller class, normal theory overstates.
FEW_ALLELES = 20
PROMISING_CHI2 = 3.0
REFIT_STEPS = 4
SPARSE_BELOW = 0.01  # mean dosage


class ScoreStatistics(NamedTuple):
    """Arrays of shape (variants, null models). A variant with no variation has NaN."""

    chi2: Floats
    effect: Floats  # log odds per ALT allele, to first order
    error: Floats
    few: Flags  # too few minor alleles for normal theory


def neg_log10_p(chi2: Floats) -> Floats:
    """-log10 p of a chi-square on one degree of freedom, finite however small p is."""
    values: Floats = np.abs(math.log(2) + log_ndtr(-np.sqrt(chi2))) / math.log(10)
    return values


class ScoreTests:
    """Tests against several null models at once. A missing call takes the variant's mean."""

    def __init__(self, sample_count: int, nulls: list[NullModel]) -> None:
        """Each null model's people are among `sample_count` columns of genotypes, or are all of them."""
        terms = 1 + max(null.group.covariates.shape[1] for null in nulls)
        # Per person and null model: membership, its residual, and a basis orthonormal in its weights.
        columns = np.zeros((sample_count, len(nulls), 2 + terms), np.float32)
        self._weights = np.zeros((sample_count, len(nulls)), np.float32)
        self._log_odds, self._status = np.full((2, len(nulls), sample_count), np.nan, np.float32)
        for index, null in enumerate(nulls):
            basis, trait = null.basis, null.trait
            members = (
                null.people if len(basis) < sample_count else np.argsort(np.argsort(null.people))
            )
            log_odds, weights = null.score, null.weights
            whitened = np.linalg.solve(
                np.linalg.cholesky(null.fit.information), basis.T * weights
            ).T
            columns[members, index, : 2 + basis.shape[1]] = np.c_[
                np.ones(len(members)), trait.residual(log_odds), whitened
            ]
            self._weights[members, index] = weights
            self._log_odds[index, members], self._status[index, members] = log_odds, trait.values
        self._columns = columns.reshape(sample_count, -1)
        self._first_basis = columns[:, 0, 2:] / self._weights[:, :1].clip(1e-30)
        self._sizes = np.array([len(null.people) for null in nulls])
        self._smaller_share = np.array(
            [0.5 - abs(null.trait.values.mean() - 0.5) for null in nulls]
        )

    def test(self, values: Array) -> ScoreStatistics:
        """`values` is (variants, people), as `Genotypes.exact` gives them."""
        mean = mean_dosage(values)
        sparse = mean < SPARSE_BELOW
        products = np.empty((len(values), self._columns.shape[1]), np.float32)
        squares = np.empty((len(values), self._weights.shape[1]), np.float32)
        # The intercept makes centring immaterial, so rare variants skip it and cost only their carriers.
        _add_carriers(
            values, np.flatnonzero(sparse), mean, self._columns, self._weights, products, squares
        )
        dense = centred(values[~sparse] if sparse.any() else values, mean[~sparse])
        products[~sparse] = dense @ self._columns
        squares[~sparse] = np.square(dense, out=dense) @ self._weights

        by_model = products.reshape(len(values), len(self._sizes), -1).astype(float)
        alt = by_model[..., 0] + (mean * ~sparse)[:, None] * self._sizes
        minor = np.minimum(alt, 2 * self._sizes - alt)
        variance = squares - np.vecdot(by_model[..., 2:], by_model[..., 2:])
        variance[(variance <= 1e-4 * squares) | (minor < 0.5)] = np.nan
        effect = by_model[..., 1] / variance
        found = ScoreStatistics(
            effect * by_model[..., 1],
            effect,
            variance**-0.5,
            minor * self._smaller_share < FEW_ALLELES,
        )

        row, model = np.nonzero(found.few & (found.chi2 > PROMISING_CHI2))
        refits = _firth_on_carriers(values, row, model, mean, self._log_odds, self._status)
        # The refit holds the covariates fixed. This restores the information that they take.
        correction = refits[:, 2] / variance[row, model]
        found.chi2[row, model] = refits[:, 0] * np.minimum(correction, 2)
        found.effect[row, model] = refits[:, 1]
        found.error[row, model] = np.abs(refits[:, 1]) / np.sqrt(found.chi2[row, model].clip(1e-30))
        return found

    def refit(self, values: Array, wald: bool) -> tuple[Floats, Floats, Floats]:
        """Maximum-likelihood effects, errors and chi-squares: Wald's, or the likelihood ratio.

        Missing calls sit out. The first null must hold everyone.
        Newton's method keeps the null's curvature in the covariates, which makes each step a
        matrix product. An effect too large for that, or one that has not settled, is NaN.
        """
        weighted = self._columns.reshape(*self._weights.shape, -1)[:, 0, 2:]
        basis, called = self._first_basis, values >= 0
        dosages = centred(values, mean_dosage(values))
        dosages -= dosages @ weighted @ basis.T
        log_odds, effect = np.tile(self._log_odds[0], (len(values), 1)), np.zeros(len(values))
        for _ in range(REFIT_STEPS):
            chance = 1 / (1 + np.exp(-log_odds.clip(-30, 30)))
            error, pull = (
                (self._status[0] - chance) * called,
                chance * (1 - chance) * called * dosages,
            )
            gradient, overlap = error @ basis, pull @ basis
            information = (np.vecdot(pull, dosages) - np.vecdot(overlap, overlap)).clip(1e-6)
            step = (np.vecdot(error, dosages) - np.vecdot(overlap, gradient)) / information
            log_odds += step[:, None] * dosages + (gradient - step[:, None] * overlap) @ basis.T
            effect += step
        settled = (step**2 * information < 1e-5) & (
            np.vecdot(overlap, overlap) < 0.005 * information
        )
        effect = np.where(settled, effect, np.nan)
        if wald:
            return effect, information**-0.5, effect**2 * information
        status, before = self._status[0], self._log_odds[0]
        gain = (log_loss(before, status) - log_loss(log_odds, status)) * called
        # Without the people who have no call, the covariates alone would gain this much.
        gradient = (status - expit(before)) * called @ basis
        chi2 = (2 * gain.sum(axis=1, dtype=float) - np.vecdot(gradient, gradient)).clip(1e-30)
        return effect, np.abs(effect) / np.sqrt(chi2), chi2


@njit(cache=True, nogil=True)
def _add_carriers(
    values: Array,
    rows: Indices,
    mean: Floats,
    columns: Array,
    weights: Array,
    products: Array,
    squares: Array,
) -> None:
    for row in rows:
        products[row], squares[row] = 0, 0
        for person in range(values.shape[1]):
            if values[row, person] != 0:
                dosage = np.float32(values[row, person]) if values[row, person] > 0 else mean[row]
                for column in range(columns.shape[1]):
                    products[row, column] += dosage * columns[person, column]
                for model in range(weights.shape[1]):
                    squares[row, model] += dosage * dosage * weights[person, model]


@njit(cache=True, nogil=True)
def _firth_on_carriers(
    values: Array, rows: Indices, models: Indices, mean: Floats, log_odds: Array, status: Array
) -> Floats:
    """Per test: Firth's likelihood-ratio chi-square, the effect, and the information at 0."""
    results = np.zeros((len(rows), 3))
    carriers = np.empty((values.shape[1], 3))
    for test in range(len(rows)):
        row, model, count = rows[test], models[test], 0
        major = 0 if mean[row] <= 1 else 2
        for person in range(values.shape[1]):
            value = values[row, person]
            if value != major and value >= 0 and not np.isnan(status[model, person]):
                carriers[count, 0] = value - major
                carriers[count, 1], carriers[count, 2] = (
                    log_odds[model, person],
                    status[model, person],
                )
                count += 1
        effect, (null, gradient, information) = 0.0, _penalised(carriers[:count], 0.0)
        best, results[test, 2] = null, information
        step = max(min(gradient / information, 2.0), -2.0)
        for _ in range(60):
            if abs(step) < 1e-4:
                break
            value, gradient, information = _penalised(carriers[:count], effect + step)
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
def _penalised(carriers: Floats, effect: float) -> tuple[float, float, float]:
    """Firth's log-likelihood in one effect, with its gradient and information."""
    value = gradient = skew = 0.0
    information = 1e-12
    for index in range(len(carriers)):
        dosage, status = carriers[index, 0], carriers[index, 2]
        log_odds = carriers[index, 1] + effect * dosage
        chance = 1 / (1 + math.exp(-log_odds))
        value += status * log_odds - np.logaddexp(0, log_odds)
        gradient += dosage * (status - chance)
        information += dosage**2 * chance * (1 - chance)
        skew += dosage**3 * chance * (1 - chance) * (1 - 2 * chance)
    return value + math.log(information) / 2, gradient + skew / (2 * information), information
