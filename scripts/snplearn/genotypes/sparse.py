"""Rare variants as a sparse (variants, people) matrix."""

from dataclasses import dataclass

import numpy as np
from numba import njit
from scipy.sparse import csr_array, vstack

from snplearn.core.arrays import Array, Flags, Floats, Indices
from snplearn.core.parallel import spans
from snplearn.genotypes.matrix import Genotypes

_RUN = 64  # people whose calls are checked together


@dataclass(frozen=True)
class SparseCalls:
    """A reader over a sparse matrix of calls."""

    calls: csr_array
    people: Indices
    has_dosages = False

    @property
    def shape(self) -> tuple[int, int]:
        return self.calls.shape[0], len(self.people)

    def read_exact(self, rows: Indices) -> Array:
        values: Array = self.calls[rows].astype(np.int8).toarray().take(self.people, axis=1)
        return values

    def for_people(self, people: Indices) -> SparseCalls:
        return SparseCalls(self.calls, self.people[people])


def sparse_block(genotypes: Genotypes) -> int:
    """How many rare variants to hold at a time."""
    return min(16 * genotypes.block, 8192)


def rare_alleles(genotypes: Genotypes, of_ref: Flags) -> csr_array:
    """Copies of ALT, or of REF for the variants `of_ref`. A missing call holds minus the variant's mean."""
    people = genotypes.sample_count
    blocks = [
        csr_array(
            _entries(genotypes.exact(span), of_ref[span]), shape=(span.stop - span.start, people)
        )
        for span in spans(len(genotypes), genotypes.block)
    ]
    return vstack([csr_array((0, people)), *blocks], format="csr")


def called(alleles: csr_array) -> csr_array:
    """Those copies by the nearest call, with none where it is missing."""
    copies = alleles.copy()
    copies.data = np.rint(copies.data).clip(0)
    copies.eliminate_zeros()
    return copies


@njit(cache=True, nogil=True)
def _entries(values: Array, of_ref: Flags) -> tuple[Floats, Indices, Indices]:
    starts = np.zeros(len(values) + 1, np.int32)
    for row in range(len(values)):
        usual, count = values.dtype.type(2 * of_ref[row]), np.int32(0)
        for person in range(values.shape[1]):
            count += np.int32(values[row, person] != usual)
        starts[row + 1] = starts[row] + count
    copies, people, at = np.empty(starts[-1]), np.empty(starts[-1], np.int32), 0
    for row in range(len(values)):
        usual, total, count = values.dtype.type(2 * of_ref[row]), 0.0, values.shape[1]
        for first in range(0, values.shape[1], _RUN):
            run, any_other = values[row, first : first + _RUN], False
            for person in range(len(run)):
                any_other |= run[person] != usual
            for person in range(len(run) * any_other):
                if run[person] != usual:
                    people[at] = first + person
                    copies[at] = abs(run[person] - usual) if run[person] >= 0 else -1
                    total += max(copies[at], 0)
                    count -= run[person] < 0
                    at += 1
        for entry in range(starts[row], at):
            if copies[entry] < 0:
                copies[entry] = -total / max(count, 1)
    return copies, people, starts
