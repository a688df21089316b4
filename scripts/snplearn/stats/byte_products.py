"""Products of genotypes with LANES columns, by table look-up (Liberty and Zucker 2009).

A byte holds one person's calls at four variants, or one dosage. Sums are gathered by byte, so
four variants cost one vector addition.
"""

from typing import NamedTuple

import numpy as np
from numba import njit

from snplearn.core.arrays import MISSING, Array
from snplearn.core.simd import LANES, add_lanes

TOGETHER = 8  # rows of bytes per pass over the people
_STRIDE = 259  # between their tables; a power of two would crowd the cache
DOSAGE_STEPS = 127  # per allele

# By byte and by variant within it: the dosage, or a negative number for a missing one.
_CALLS = np.array([0, 1, 2, MISSING], np.float32)[np.arange(256)[:, None] >> np.arange(0, 8, 2) & 3]
_DOSAGES = np.r_[np.arange(255) / DOSAGE_STEPS, MISSING].astype(np.float32)[:, None]


class Bytes(NamedTuple):
    codes: Array  # (rows, people), in whole passes
    meaning: Array  # (256, variants per row)


def as_bytes(values: Array) -> Bytes:
    """From (variants, people) calls or dosages, whose count must be a multiple of 4 x TOGETHER."""
    if values.dtype == np.int8:
        return Bytes(_four_to_a_byte(values), _CALLS)
    return Bytes(
        np.where(values < 0, 255, np.rint(values * DOSAGE_STEPS)).astype(np.uint8), _DOSAGES
    )


@njit(cache=True, nogil=True)
def _four_to_a_byte(calls: Array) -> Array:
    codes = np.empty((len(calls) // 4, calls.shape[1]), np.uint8)
    for row in range(len(codes)):
        a, b, c, d = calls[4 * row], calls[4 * row + 1], calls[4 * row + 2], calls[4 * row + 3]
        out = codes[row]
        for i in range(len(out)):  # MISSING ends in the bits 11
            out[i] = (a[i] & 3) | (b[i] & 3) << 2 | (c[i] & 3) << 4 | (d[i] & 3) << 6
    return codes


@njit(cache=True, nogil=True)
def lanes(rows: int) -> Array:
    """(rows, LANES) zeros, each row on one cache line."""
    spare = np.zeros((rows + 1) * LANES, dtype=np.float32)
    skipped = -(np.int64(spare.ctypes.data) // 4) % LANES
    return spare[skipped : skipped + rows * LANES].reshape(rows, LANES)


@njit(cache=True, nogil=True)
def products(codes: Array, meaning: Array, mean: Array, columns: Array) -> Array:
    """The centred (variants, people) genotypes times (people, LANES) `columns`."""
    result, sums, width = lanes(len(mean)), lanes(_STRIDE * TOGETHER), meaning.shape[1]
    for first in range(0, len(codes), TOGETHER):
        sums[:] = 0
        rows = codes[first : first + TOGETHER]
        for person in range(codes.shape[1]):
            for row in range(TOGETHER):
                add_lanes(sums, _STRIDE * row + rows[row, person], columns, person, np.float32(1))
        for value in range(256):
            for within in range(width):
                dosage = meaning[value, within]
                if dosage >= 0:
                    for row in range(TOGETHER):
                        variant = (first + row) * width + within
                        add_lanes(
                            result, variant, sums, _STRIDE * row + value, dosage - mean[variant]
                        )
    return result


@njit(cache=True, nogil=True)
def add_scores(codes: Array, meaning: Array, mean: Array, effects: Array, columns: Array) -> None:
    """Add to `columns` the centred genotypes times their (variants, LANES) `effects`."""
    scores, width = lanes(_STRIDE * TOGETHER), meaning.shape[1]
    for first in range(0, len(codes), TOGETHER):
        scores[:] = 0
        for within in range(width):
            for value in range(256):
                dosage = meaning[value, within]
                if dosage >= 0:
                    for row in range(TOGETHER):
                        variant = (first + row) * width + within
                        add_lanes(
                            scores, _STRIDE * row + value, effects, variant, dosage - mean[variant]
                        )
        rows = codes[first : first + TOGETHER]
        for person in range(codes.shape[1]):
            for row in range(TOGETHER):
                add_lanes(columns, person, scores, _STRIDE * row + rows[row, person], np.float32(1))


def in_lanes(values: Array, rows: int) -> Array:
    """A copy of `values`, filled out with zeros to (rows, LANES)."""
    padded: Array = lanes(rows)
    padded[: values.shape[0], : values.shape[1]] = values
    return padded
