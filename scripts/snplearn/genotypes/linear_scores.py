"""Many linear scores in one pass over the genotypes."""

import numpy as np
from numba import njit

from snplearn.core.arrays import Array, Floats
from snplearn.genotypes.matrix import Genotypes

PEOPLE_AT_ONCE = 4096  # their sums stay in the cache


def linear_scores(genotypes: Genotypes, effects: Floats, means: Floats, threads: int) -> Floats:
    """(scores, people) sums of effect x (dosage - mean), from (scores, variants) of each.

    A missing call adds nothing.
    """
    by_variant = [np.ascontiguousarray(each.T, np.float32) for each in (effects, means)]
    parts = genotypes.scan(
        lambda span: _sums(genotypes.exact(span), *(each[span] for each in by_variant)), threads
    )
    return sum(parts, np.zeros((len(effects), genotypes.sample_count)))


@njit(cache=True, nogil=True)
def _sums(values: Array, effects: Array, means: Array) -> Array:
    sums = np.zeros((effects.shape[1], values.shape[1]), np.float32)
    for start in range(0, values.shape[1], PEOPLE_AT_ONCE):
        for variant in range(len(values)):
            row = values[variant, start : start + PEOPLE_AT_ONCE]
            for score in np.flatnonzero(effects[variant]):
                effect, mean = effects[variant, score], means[variant, score]
                total = sums[score, start : start + PEOPLE_AT_ONCE]
                for person in range(len(row)):
                    dosage = np.float32(row[person])
                    total[person] += effect * (dosage - mean) if dosage >= 0 else np.float32(0)
    return sums
