"""Least squares."""

import numpy as np

from snplearn.core.arrays import Flags, Floats
from snplearn.stats.regression import Regression


def with_intercept(columns: Floats) -> Floats:
    return np.column_stack([np.ones(len(columns)), columns])


def independent_columns(columns: Floats, given: Floats | None = None) -> Flags:
    """Flag the columns that do not follow from `given` and the columns before them.

    `given` is an intercept by default, and must be nearly orthogonal.
    """
    given = np.ones((len(columns), 1)) if given is None else given
    rests = columns - given @ np.linalg.lstsq(given.T @ given, given.T @ columns, 1e-10)[0]
    basis, kept = np.zeros((len(columns), 0)), np.zeros(columns.shape[1], bool)
    for index, rest in enumerate(rests.T):
        for _ in range(2):  # the second pass removes the rounding of the first
            rest = rest - basis @ (basis.T @ rest)
        if np.linalg.norm(rest) > 1e-7 * np.linalg.norm(columns[:, index]):
            kept[index] = True
            basis = np.column_stack([basis, rest / np.linalg.norm(rest)])
    return kept


def orthonormal_basis(covariates: Floats) -> Floats:
    """Orthonormal columns that span an intercept and the covariates, whatever their rank."""
    vectors, sizes, _ = np.linalg.svd(with_intercept(covariates), full_matrices=False)
    basis: Floats = vectors[:, sizes > 1e-8 * sizes[0]]
    return basis


def residuals(values: Floats, covariates: Floats) -> Floats:
    """What is left of `values` after regression on an intercept and the covariates."""
    basis = orthonormal_basis(covariates)
    left: Floats = values - basis @ (basis.T @ values)
    return left


def residual_score(score: Floats, covariates: Floats) -> Floats:
    """A score with the covariates regressed out. Rounding keeps ties tied."""
    return np.round(residuals(score, covariates), 10)


def fit_linear(
    design: Floats,
    values: Floats,
    noise: float | None,
    *,
    offset: Floats | float = 0.0,
    ridge: Floats | float = 1e-8,
    held_at_zero: int = 0,
    **_iteration: object,
) -> Regression:
    """As `regression.maximise`, in one step. The variance of the `noise` is estimated if not given."""
    terms, target = design.shape[1], values - offset
    free, coefficients = slice(terms - held_at_zero), np.zeros(terms)
    penalty = np.broadcast_to(ridge, terms) * (noise or 1) + 1e-12
    gram = design.T @ design + np.diag(penalty)
    coefficients[free] = np.linalg.solve(gram[free, free], target @ design[:, free])
    squares = np.square(target - design @ coefficients).sum()
    if noise:
        return Regression(
            coefficients, -(squares + penalty @ coefficients**2) / noise / 2, gram / noise
        )
    # With this factor, the likelihood ratio of one term has the p of its t-test.
    freedom, squares = max(len(design) - terms, 1), max(squares, 1e-12)
    return Regression(
        coefficients, -(freedom - 0.5) * np.log(squares) / 2, gram * freedom / squares, freedom
    )


def chi2_of_t(t: Floats, freedom: Floats | float) -> Floats:
    """The chi-square with the p of Student's t (Hill 1970). It is t squared with infinite freedom."""
    chi2: Floats = (np.minimum(freedom, 1e12) - 0.5) * np.log1p(t**2 / np.minimum(freedom, 1e12))
    return chi2
