"""Least squares."""

import numpy as np

from snplearn.arrays import Flags, Floats


def with_intercept(columns: Floats) -> Floats:
    return np.column_stack([np.ones(len(columns)), columns])


def independent_columns(columns: Floats) -> Flags:
    """Flag the columns that do not follow from an intercept and the columns before them."""
    basis = np.ones((len(columns), 1)) / np.sqrt(len(columns))
    kept = np.zeros(columns.shape[1], bool)
    for index, column in enumerate(columns.T):
        rest = column - basis @ (basis.T @ column)
        rest -= basis @ (basis.T @ rest)
        if np.linalg.norm(rest) > 1e-7 * np.linalg.norm(column):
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
