"""Count the set bits of 512 columns at once, over a list of rows.

Two variants' or two people's calls are compared by listing where one carries the minor allele, and
counting the other's bits there. That is several times less work than a popcount of every word.
"""

from typing import NamedTuple

import numpy as np
from numba import njit

from snplearn.core.arrays import Array, Flags, Indices
from snplearn.core.simd import (
    ADDER_DEPTH,
    ROW_WORDS,
    add_bit_rows,
    lowest_bit,
    matching_bytes,
    prefetch_row,
    transpose_bits,
)

COLUMNS = 64 * ROW_WORDS
BATCH = 2**ADDER_DEPTH
_CACHED_ROWS = 2048
GROUP = 8 * ROW_WORDS  # columns that share a bit of a row's bytes


def empty_tiles(count: int, rows: int) -> Array:
    """(count, rows + 1, ROW_WORDS) zeros, with each row in one cache line. The last row stays blank."""
    room = np.zeros((count * (rows + 1) + 1) * ROW_WORDS, np.uint64)
    start = -room.ctypes.data % (8 * ROW_WORDS) // 8
    return room[start : start - ROW_WORDS or None].reshape(count, rows + 1, ROW_WORDS)


def as_bits(flags: Flags) -> Array:
    """(..., COLUMNS) flags as a tile's (..., ROW_WORDS). Column c is bit c // GROUP of byte c % GROUP."""
    bytes_ = np.zeros_like(flags[..., :GROUP], np.uint8)
    for bit in range(8):
        bytes_ |= flags[..., bit * GROUP : (bit + 1) * GROUP].view(np.uint8) * np.uint8(1 << bit)
    return np.ascontiguousarray(bytes_).view(np.uint64)


def column_group(tile: Array, group: int) -> Array:
    """(rows, GROUP) zeros and ones: the tile's columns from `group` * GROUP."""
    return tile[:-1].view(np.uint8) >> group & 1


class RowLists(NamedTuple):
    rows: Array  # one list after another, each padded with the blank row to whole batches
    starts: Indices  # and the last one's end


@njit(cache=True, nogil=True)
def row_lists(marks: Array, kinds: int) -> RowLists:
    """For each column of the uint8 `marks`, the rows marked 1, then those marked 2, up to `kinds`."""
    blank, columns = marks.shape
    own = np.zeros(blank + 64, np.uint8)
    rows = np.empty(np.count_nonzero(marks) + columns * kinds * BATCH, np.uint32)
    starts, count, one = [np.int64(0)], np.uint64(0), np.uint64(1)
    for column in range(columns):
        for row in range(blank):
            own[row] = marks[row, column]
        for kind in range(1, kinds + 1):
            for start in range(0, blank, 64):
                found = matching_bytes(own, start, np.uint8(kind))
                while found:
                    rows[count], count = start + lowest_bit(found), count + one
                    found &= found - one
            while count % np.uint64(BATCH):
                rows[count], count = blank, count + one
            starts.append(np.int64(count))
    return RowLists(rows[:count], np.array(starts))


@njit(cache=True, nogil=True)
def count_columns(tile: Array, lists: RowLists, counts: Array) -> None:
    """Fill the (lists, COLUMNS) float32 `counts`."""
    rows, starts = lists
    depth = max(int(np.log2(len(tile))) + 1, ADDER_DEPTH)
    digits = np.zeros((len(counts), 8 * -(-depth // 8), ROW_WORDS), np.uint64)
    # The same fraction of every list covers about the same rows, which then stay in the cache.
    parts = -(-len(tile) // _CACHED_ROWS)
    for part in range(parts):
        for row in range(part * len(tile) // parts, (part + 1) * len(tile) // parts):
            prefetch_row(tile, row)
        for each in range(len(counts)):
            own, batches = digits[each, :depth], (starts[each + 1] - starts[each]) // BATCH
            for batch in range(part * batches // parts, (part + 1) * batches // parts):
                add_bit_rows(own, tile, rows, starts[each] + batch * BATCH)
    numbers = np.empty((digits.shape[1] // 8, COLUMNS), np.uint8)
    for each in range(len(counts)):
        for byte in range(len(numbers)):
            transpose_bits(digits[each, 8 * byte :], numbers[byte])
        total = counts[each]
        for column in range(COLUMNS):
            total[column] = numbers[0, column]
        for byte in range(1, len(numbers)):
            for column in range(COLUMNS):
                total[column] += np.float32(1 << 8 * byte) * np.float32(numbers[byte, column])
