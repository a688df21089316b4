"""Sums of people's weights in the 9 genotype cells of a pair of variants."""

import numpy as np

from snplearn.core.arrays import Array, Floats, Indices
from snplearn.core.parallel import parallel, spans
from snplearn.genotypes.matrix import Genotypes
from snplearn.stats.cells import variant_cells


def pair_cells(
    genotypes: Genotypes, first: Indices, second: Indices, weights: Array, threads: int
) -> Floats:
    """(weights, pairs, 3, 3), by the first variant's call and then the second's."""

    def block(span: slice) -> Floats:
        one, other = genotypes.calls(first[span]), genotypes.calls(second[span])
        rows = [
            variant_cells((other + 1) * (one == call) - np.int8(1), weights) for call in range(3)
        ]
        return np.stack(rows, axis=2)

    blocks = parallel(block, spans(len(first), 128), threads)
    return np.concatenate([np.zeros((len(weights), 0, 3, 3)), *blocks], axis=1)
