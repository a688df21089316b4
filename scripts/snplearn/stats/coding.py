"""Genotypes as centred numbers. Input is (variants, people) as `Genotypes.exact` gives it."""

from typing import NamedTuple

import numpy as np
from numba import njit

from snplearn.core.arrays import MISSING, Array, Dosages, Flags, Floats, Indices, nearest_calls
from snplearn.stats.coarsening import coarse_means


@njit(cache=True, nogil=True, fastmath=True)
def mean_dosage(values: Array) -> Floats:
    """Per variant, over the people with a call; 0 if there are none."""
    mean = np.empty(len(values), np.float32)
    for variant in range(len(values)):
        total, called = 0.0, 0
        for person in range(values.shape[1]):
            total += max(values[variant, person], 0)
            called += values[variant, person] >= 0
        mean[variant] = total / max(called, 1)
    return mean


@njit(cache=True, nogil=True)
def centred(values: Array, mean: Floats) -> Dosages:
    """Dosages less each variant's `mean`, which missing calls take."""
    result = np.empty(values.shape, np.float32)
    for variant in range(len(values)):
        middle = np.float32(mean[variant])
        for person in range(values.shape[1]):
            value = np.float32(values[variant, person])
            result[variant, person] = value - middle if value >= 0 else np.float32(0)
    return result


class Coding(NamedTuple):
    """Two uncorrelated codes per variant: the dosage, and what heterozygosity adds to it.

    Both are centred on the people that the coding is learnt on, and are 0 for a missing call.
    """

    mean: Floats
    het_mean: Floats
    het_slope: Floats

    @classmethod
    def learn(cls, values: Array) -> Coding:
        mean, het = mean_dosage(values), _heterozygous(values)
        additive = centred(values, mean)
        spread = np.maximum(np.vecdot(additive, additive), 1e-6)
        return cls(mean, mean_dosage(het), np.vecdot(additive, het.astype(np.float32)) / spread)

    @classmethod
    def of_counts(cls, counts: Floats) -> Coding:
        """Learn the coding from (variants, 3) counts of each call."""
        shares = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)
        mean = shares @ [0, 1, 2]
        spread = np.maximum(shares @ [0, 1, 4] - mean**2, 1e-9)
        return cls(*np.array([mean, shares[:, 1], shares[:, 1] * (1 - mean) / spread], np.float32))

    def take(self, variants: Indices) -> Coding:
        return Coding(*(field[variants] for field in self))

    def coarse(self, levels: int) -> Coding:
        """Round the coding, so that it can be saved with a model."""
        slope = np.rint(self.het_slope * levels / 2) * np.float32(2 / levels)
        return Coding(
            coarse_means(self.mean, levels), coarse_means(2 * self.het_mean, levels) / 2, slope
        )

    def by_call(self) -> Floats:
        """(variants, 2, 4): both codes for the calls 0, 1, 2 and missing."""
        calls = np.tile(np.array([0, 1, 2, MISSING], np.int8), (len(self.mean), 1))
        return np.stack(self.encode(calls), axis=1)

    @classmethod
    def saved_in(cls, weights: dict[str, Array]) -> Coding:
        return cls(*(weights[name] for name in cls._fields))

    def encode(self, values: Array) -> tuple[Dosages, Dosages]:
        """The additive and the dominance code."""
        return centred(values, self.mean), self.encode_as(values, np.ones(len(values), bool))

    def encode_as(self, values: Array, is_dominance: Flags) -> Dosages:
        """One code of each variant."""
        return _coded(values, is_dominance, *np.array(self, np.float32))


@njit(cache=True, nogil=True)
def _coded(
    values: Array, is_dominance: Flags, mean: Floats, het_mean: Floats, het_slope: Floats
) -> Dosages:
    result, f = centred(values, mean), np.float32
    for variant in np.flatnonzero(is_dominance):
        own, code, middle, slope = (
            values[variant],
            result[variant],
            het_mean[variant],
            het_slope[variant],
        )
        for person in range(len(own)):
            value = f(own[person])
            het = f(1) if f(0.5) < value < f(1.5) else f(0)
            code[person] = het - middle - slope * code[person] if value >= 0 else f(0)
    return result


def _heterozygous(values: Array) -> Array:
    """1 or 0 by the nearest call, and negative where that is missing."""
    het: Array = 1 - np.abs(nearest_calls(values) - 1)
    return het
