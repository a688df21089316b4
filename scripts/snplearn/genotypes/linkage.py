"""Linkage disequilibrium."""

import numpy as np

from snplearn.core.arrays import Flags, Floats, Indices
from snplearn.core.parallel import spans
from snplearn.genotypes.matrix import Genotypes
from snplearn.stats.coding import centred, mean_dosage

WINDOW = 256  # variants


def unit_rows(
    genotypes: Genotypes, variants: Indices | slice, basis: Floats | None = None
) -> np.ndarray:
    """Centred dosages scaled to length 1, so that their products are correlations.

    Any orthonormal (people, k) `basis` is regressed out first.
    """
    dosages = genotypes.exact(variants)
    values = centred(dosages, mean_dosage(dosages))
    if basis is not None:
        basis = basis.astype(np.float32)
        values -= values @ basis @ basis.T
    scaled: np.ndarray = values / np.maximum(np.linalg.norm(values, axis=1, keepdims=True), 1e-3)
    return scaled


def prune(genotypes: Genotypes, max_r2: float) -> Flags:
    """Keep each variant unless it is in LD with one of the last few hundred that were kept."""
    # In a small cohort, chance alone passes a low limit.
    limit = max(max_r2 + 1e-4, min(16 / genotypes.sample_count, 0.8))
    kept = np.zeros(len(genotypes), bool)
    recent = np.zeros((0, genotypes.sample_count), np.float32)
    for span in spans(len(genotypes), WINDOW):
        block = unit_rows(genotypes, span)
        free = ~((block @ recent.T) ** 2 > limit).any(axis=1)
        linked = (block @ block.T) ** 2 > limit
        for index in range(len(block)):
            if free[index]:
                free[index + 1 :] &= ~linked[index, index + 1 :]
        kept[span] = free
        recent = np.concatenate([recent, block[free]])[-WINDOW:]
    return kept
