"""Least squares."""

import numpy as np

from snplearn.core.arrays import Flags, Floats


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
