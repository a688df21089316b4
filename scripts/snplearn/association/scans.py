"""Quick tests of every variant against a residual, for screens."""

import math

import numpy as np

from snplearn.association.score_test import neg_log10_p
from snplearn.core.arrays import Array, Floats
from snplearn.genotypes.matrix import Genotypes
from snplearn.stats.cells import moments, variant_cells
from snplearn.stats.coding import Coding


def single_scans(
    genotypes: Genotypes, residual: Floats, threads: int
) -> tuple[Floats, Floats, Array]:
    """-log10 p of the 1-df and 2-df tests, and each variant's (2, 4) codes by call, missing last."""
    weights = moments(residual)

    def scan(span: slice) -> tuple[Floats, Array]:
        # Sums per genotype are all that both codes need.
        count, total, squares = variant_cells(genotypes.calls(span), weights)
        codes = Coding.of_counts(count).by_call()
        score = np.vecdot(codes[..., :3], total[:, None])
        # The larger of the two variances, since a rare class can make its own one too small.
        own = np.vecdot(codes[..., :3] ** 2, squares[:, None])
        pooled = np.vecdot(codes[..., :3] ** 2, count[:, None]) * weights[2].mean()
        return score**2 / np.maximum(np.maximum(own, pooled), 1e-9), codes

    chi2, codes = map(np.concatenate, zip(*genotypes.scan(scan, threads, "screen"), strict=True))
    return neg_log10_p(chi2[:, 0]), chi2.sum(axis=1) / (2 * math.log(10)), codes
