"""The MB-MDR statistic of a continuous trait, from genotype cells."""

import numpy as np
from scipy.special import fdtrc

from snplearn.core.arrays import Array, Floats

CELL_P = 0.1
SMALLEST_CELL = 10

# The null model: an intercept, and for a pair both variants' codominant main effects.
_CALLS = np.array(np.divmod(np.arange(9), 3))
_NULL = {
    3: np.ones((3, 1)),
    9: np.column_stack([np.ones(9), *(calls == k for calls in _CALLS for k in (1, 2))]),
}


def label_cells(counts: Floats, totals: Floats, squares: Floats) -> tuple[Array, Floats]:
    """Each cell's label (1 high, -1 low, 0 neither) and each table's F.

    `counts` and `totals` are (tables, 3 or 9), and `squares` is each table's sum of squares.
    """
    weighted = counts[:, :, None] * _NULL[counts.shape[1]]
    gram = weighted.mT @ _NULL[counts.shape[1]]
    inverse = np.linalg.pinv(gram, 1e-10, hermitian=True)
    freedom = counts.sum(axis=1) - np.rint(np.vecdot(inverse, gram).sum(axis=1)) - 1
    coefficients = np.matvec(inverse, totals @ _NULL[counts.shape[1]])
    left = totals - np.matvec(weighted, coefficients)
    null_error = squares - np.vecdot(coefficients, totals @ _NULL[counts.shape[1]])
    # Cell indicators with the null regressed out: each is fitted jointly with it.
    overlap = counts[:, :, None] * np.eye(counts.shape[1]) - weighted @ inverse @ weighted.mT

    def f_of(score: Floats, variance: Floats) -> Floats:
        gain = np.where(variance > 1e-6, score**2 / variance.clip(1e-6), 0)
        statistic: Floats = (
            gain * freedom.clip(0)[:, None] / (null_error[:, None] - gain).clip(1e-12)
        )
        return statistic

    each = f_of(left, np.diagonal(overlap, axis1=1, axis2=2))
    labelled = (fdtrc(1, freedom.clip(1)[:, None], each) < CELL_P) & (counts >= SMALLEST_CELL)
    labels = (np.sign(left) * labelled).astype(np.int8)
    groups = np.stack([labels == 1, labels == -1], axis=1).astype(float)
    return labels, f_of(np.matvec(groups, left), np.vecdot(groups @ overlap, groups)).max(axis=1)
