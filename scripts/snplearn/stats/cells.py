"""Sums of people's weights in the 3 genotype cells of a variant, or the 9 of a pair."""

import numpy as np
from numba import njit

from snplearn.arrays import Array, Calls, Floats, Indices
from snplearn.genotypes.matrix import Genotypes
from snplearn.parallel import parallel, spans


def moments(trait: Floats) -> Floats:
    """The weights whose sums are a cell's count, total and sum of squares."""
    return np.array([np.ones(len(trait)), trait, trait**2], np.float32)


@njit(cache=True, nogil=True, fastmath=True)
def variant_cells(calls: Calls, weights: Array) -> Floats:
    """(weights, variants, 3). People with no call are in no cell."""
    sums = np.empty((len(weights), len(calls), 3))
    for variant in range(len(calls)):
        for kind in range(len(weights)):
            none = one = two = zero = np.float32(0)
            for person in range(calls.shape[1]):
                call, weight = calls[variant, person], weights[kind, person]
                none += weight if call == 0 else zero
                one += weight if call == 1 else zero
                two += weight if call == 2 else zero
            sums[kind, variant, 0], sums[kind, variant, 1], sums[kind, variant, 2] = none, one, two
    return sums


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
