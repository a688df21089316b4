"""Calls as bits, 64 people to a word, and genotype counts in many groups at once."""

import numpy as np
from numba import njit

from snplearn.core.arrays import Array, Calls, Flags
from snplearn.core.simd import popcount

HET, HOM_ALT, NO_CALL = range(3)


def pack(calls: Calls) -> Array:
    """(rows, n) calls as (rows, 3, words) bits, for HET, HOM_ALT and NO_CALL."""
    return _pack(np.ascontiguousarray(calls).view(np.uint8))


def pack_flags(flags: Flags) -> Array:
    """(rows, n) flags as (rows, words) bits, in the order that `pack` uses."""
    return np.ascontiguousarray(pack(flags.view(np.int8))[:, HET])


class GroupCounter:
    """Counts genotypes within groups of people, given as (groups, people) flags."""

    def __init__(self, members: Flags) -> None:
        self.sizes = members.sum(axis=1)
        self._words = np.ascontiguousarray(pack_flags(members).T)

    def count(self, calls: Calls) -> Array:
        """(variants, 3, groups) counts of HET, HOM_ALT and NO_CALL."""
        return _count(pack(calls), self._words)


@njit(cache=True, nogil=True)
def _pack(calls: Array) -> Array:
    """A call's two lowest bits tell it apart: 00, 01, 10, and 11 for MISSING."""
    rows, n = calls.shape
    words = (n + 63) // 64
    bits = np.empty((rows, 3, words), np.uint64)
    padded = np.zeros(64 * words, np.uint8)
    # Word w takes eight bytes from each eighth of the row. Any fixed order serves for
    # counting, and this one makes the loop below a few vector instructions.
    eighths = padded.view(np.uint64).reshape(8, words)
    lowest = np.uint64(0x0101010101010101)
    for row in range(rows):
        for i in range(n):
            padded[i] = calls[row, i]
        for w in range(words):
            low = high = np.uint64(0)
            for k in range(8):
                low |= (eighths[k, w] & lowest) << np.uint64(k)
                high |= ((eighths[k, w] >> np.uint64(1)) & lowest) << np.uint64(k)
            bits[row, HET, w] = low & ~high
            bits[row, HOM_ALT, w] = high & ~low
            bits[row, NO_CALL, w] = low & high
    return bits


@njit(cache=True, nogil=True)
def _count(bits: Array, members: Array) -> Array:
    variants, kinds, words = bits.shape
    groups = members.shape[1]
    counts = np.zeros((variants, kinds, groups), np.int32)
    used = np.empty(words, np.uint32)
    for variant in range(variants):
        for kind in range(kinds):
            found = 0
            for w in range(words):  # a rare variant costs only its carriers' words
                used[found] = w
                found += bits[variant, kind, w] != 0
            for w in used[:found]:
                word = bits[variant, kind, w]
                for group in range(groups):
                    counts[variant, kind, group] += popcount(word & members[w, group])
    return counts
