"""Quick tests of every variant against a residual, for screens."""

import math
from typing import NamedTuple

import numpy as np

from snplearn.association.score_test import neg_log10_p
from snplearn.core.arrays import Floats
from snplearn.genotypes.matrix import Genotypes
from snplearn.stats.cells import moments, variant_cells
from snplearn.stats.coding import Coding


class Scans(NamedTuple):
    chi2: Floats  # (variants, 2): of the dosage, and what heterozygosity adds to it

    @property
    def additive(self) -> Floats:
        """-log10 p on 1 degree of freedom."""
        return neg_log10_p(self.chi2[:, 0])

    @property
    def genotypic(self) -> Floats:
        """-log10 p on 2."""
        evidence: Floats = self.chi2.sum(axis=1) / (2 * math.log(10))
        return evidence


def single_scans(genotypes: Genotypes, residual: Floats, threads: int) -> Scans:
    weights = moments(residual)

    def scan(span: slice) -> Floats:
        # Sums per genotype are all that both codes need.
        count, total, squares = variant_cells(genotypes.calls(span), weights)
        codes = Coding.of_counts(count).by_call()
        score = np.vecdot(codes[..., :3], total[:, None])
        # The larger of the two variances, since a rare class can make its own one too small.
        own = np.vecdot(codes[..., :3] ** 2, squares[:, None])
        pooled = np.vecdot(codes[..., :3] ** 2, count[:, None]) * weights[2].mean()
        chi2: Floats = score**2 / np.maximum(np.maximum(own, pooled), 1e-9)
        return chi2

    return Scans(np.concatenate(list(genotypes.scan(scan, threads, "screen"))))
