"""Calls held at two bits each, in chunks of people, and the layer that reads them in that form."""

import numpy as np
from numba import njit

from snplearn.core.arrays import Array, Floats, Indices
from snplearn.core.parallel import parallel, spans
from snplearn.core.scratch import Scratch
from snplearn.genotypes.matrix import Genotypes

CHUNK = 256  # people
_BYTES = CHUNK // 4
_NO_CALL = 3
_WRITTEN_AT_ONCE = 1024  # variants


def pack_chunks(genotypes: Genotypes, order: Indices, threads: int) -> Scratch:
    """(chunks, variants, bytes) of the people in `order`. The last chunk is filled with no calls."""
    packed = Scratch(-(-len(order) // CHUNK), len(genotypes), _BYTES)

    def pack(span: slice) -> None:
        own = genotypes.take(span)
        block = np.empty((len(packed), len(own), _BYTES), np.uint8)
        for part in spans(len(own), own.block):
            _pack(own.calls(part), order, part.start, block)
        for chunk, values in enumerate(block):
            packed.write(values, chunk, span.start)

    list(parallel(pack, spans(len(genotypes), _WRITTEN_AT_ONCE), threads))
    return packed


@njit(cache=True, nogil=True)
def _pack(calls: Array, order: Indices, first: int, packed: Array) -> None:
    row = np.full(len(packed) * CHUNK, _NO_CALL, np.uint8)
    for variant in range(len(calls)):
        for place in range(len(order)):
            row[place] = calls[variant, np.uint64(order[place])] & 3
        for chunk in range(len(packed)):
            people = row[chunk * CHUNK :]
            for byte in range(_BYTES):
                packed[chunk, first + variant, byte] = (
                    people[byte]
                    | people[_BYTES + byte] << 2
                    | people[2 * _BYTES + byte] << 4
                    | people[3 * _BYTES + byte] << 6
                )


@njit(cache=True, nogil=True, fastmath=True)
def gene_sums(chunk: Array, gene_of: Indices, mean: Floats, weights: Floats, genes: int) -> Array:
    """(genes, CHUNK) sums of weight times centred dosage. The lasso leaves most weights at 0."""
    sums = np.zeros((genes, CHUNK), np.float32)
    for variant in np.flatnonzero(weights):
        weight, middle, total = weights[variant], mean[variant], sums[gene_of[variant]]
        for quarter in range(4):
            for byte in range(_BYTES):
                total[quarter * _BYTES + byte] += weight * _centred(
                    chunk[variant, byte], quarter, middle
                )
    return sums


@njit(cache=True, nogil=True, fastmath=True)
def weight_gradient(chunk: Array, gene_of: Indices, mean: Floats, upstream: Array) -> Array:
    """The gradient of `gene_sums`' weights, given that of its result."""
    gradient = np.empty(len(chunk), np.float32)
    for variant in range(len(chunk)):
        total, middle, row = np.float32(0), mean[variant], upstream[gene_of[variant]]
        for byte in range(_BYTES):
            packed = chunk[variant, byte]
            total += row[byte] * _centred(packed, 0, middle) + row[_BYTES + byte] * _centred(
                packed, 1, middle
            )
            total += row[2 * _BYTES + byte] * _centred(packed, 2, middle) + row[
                3 * _BYTES + byte
            ] * _centred(packed, 3, middle)
        gradient[variant] = total
    return gradient


@njit(cache=True, inline="always")
def _centred(packed: int, quarter: int, mean: np.float32) -> np.float32:
    call = np.int32((np.int32(packed) >> np.int32(2 * quarter)) & np.int32(3))
    return np.float32(0) if call == _NO_CALL else np.float32(call) - mean
