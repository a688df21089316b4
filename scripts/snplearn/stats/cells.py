"""Sums of people's weights in the 3 genotype cells of a variant."""

import numpy as np
from numba import njit

from snplearn.core.arrays import Array, Calls, Floats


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
