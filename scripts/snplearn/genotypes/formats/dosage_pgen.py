"""Dosages as a .pgen, by the PLINK 2 file format specification.

pgenlib's writer holds the GIL, and took most of an import. Here threads encode the records.
"""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numba import njit

from snplearn.core.arrays import Array, Indices, save_array
from snplearn.core.parallel import spans
from snplearn.genotypes.formats.pgen import (
    BLOCK_VARIANTS,
    HEADER,
    REF_IS_KNOWN,
    VARIABLE_WIDTH,
    WIDE_TYPES,
)
from snplearn.genotypes.matrix import BLOCK_CALLS

ONE_COPY = 16384
# A tenth of a copy, as in plink2. Further from a whole number there is no call.
CALLED_WITHIN = 1638
_NO_CALL, _GROUP = 3, 64
_LISTED_CALLS, _LISTED_DOSAGES, _FLAGGED_DOSAGES = 4, 0x20, 0x60  # bits of a record's type
_LONG_LENGTHS = 3  # of four bytes each


class Records(NamedTuple):
    data: Array
    types: Array
    lengths: Array


def write_records(
    path: Path, samples: int, variants: int, parts: Iterable[Records], has_dosages: bool = True
) -> None:
    header = HEADER.pack(
        VARIABLE_WIDTH, variants, samples, REF_IS_KNOWN | WIDE_TYPES * has_dosages | _LONG_LENGTHS
    )
    blocks, index = spans(variants, BLOCK_VARIANTS), []
    type_bytes = variants if has_dosages else -(-variants // 2)
    with open(path, "wb") as file:
        first = file.seek(len(header) + 8 * len(blocks) + type_bytes + 4 * variants)
        for part in parts:
            file.write(part.data.data)
            index.append(part[1:])
        types, lengths = map(np.concatenate, zip(*index, strict=True))
        starts = first + np.cumsum(lengths, dtype=np.uint64) - lengths
        file.seek(0)
        file.write(header + starts[::BLOCK_VARIANTS].astype("<u8").tobytes())
        for block in blocks:
            own = types[block]
            if not has_dosages:
                own = own[::2] | np.append(own, np.uint8(0))[1::2] << 4
            file.write(own.tobytes() + lengths[block].astype("<u4").tobytes())


def save_share(folder: Path, parts: Iterable[Records]) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    index = [np.zeros((2, 0), np.uint32)]
    with open(folder / "records", "wb") as file:
        for part in parts:
            file.write(part.data.data)
            index.append(np.array(part[1:]))
    save_array(str(folder / "index.npy"), np.hstack(index))


def join_shares(folders: Sequence[Path], samples: int, rows: Indices, path: Path) -> bool:
    indexes = [np.load(folder / "index.npy") for folder in folders]

    def parts() -> Iterator[Records]:
        for folder, (types, lengths) in zip(folders, indexes, strict=True):
            with open(folder / "records", "rb") as file:
                for span in spans(len(types), BLOCK_CALLS // samples):
                    data = np.fromfile(file, np.uint8, lengths[span].sum())
                    yield Records(data, types[span].astype(np.uint8), lengths[span])

    has_dosages = any((types & _LISTED_DOSAGES).any() for types, _ in indexes)
    write_records(path, samples, len(rows), parts(), has_dosages)
    return True


@njit(cache=True, nogil=True)
def encode(values: Array) -> Records:
    """From (variants, people) dosages, which are negative where missing."""
    count, people = values.shape
    data, at = np.empty(count * (3 * people + 32), np.uint8), 0
    types, lengths = np.zeros(count, np.uint8), np.empty(count, np.uint32)
    steps, listed = np.empty(people, np.uint16), np.empty(people + 8, np.uint32)
    calls, partial = np.zeros(people + 8, np.uint8), np.zeros(people + 8, np.uint8)
    for row in range(count):
        start = at
        _round(values[row], steps, calls, partial)
        # A list may name at most an eighth of the people.
        if np.count_nonzero(calls) > people // 8:
            at = _pack(calls, people, 2, data, at)
        else:
            types[row] = _LISTED_CALLS
            at = _write_list(_nonzero(calls, listed), people, calls, data, at)
        own = _nonzero(partial, listed)
        if len(own):
            if len(own) > people // 8:
                types[row] |= _FLAGGED_DOSAGES
                at = _pack(partial, people, 1, data, at)
            else:
                types[row] |= _LISTED_DOSAGES
                at = _write_list(own, people, calls[:0], data, at)
            stored = data[at : at + 2 * len(own)].view(np.uint16)
            for place in range(len(own)):
                stored[place] = steps[own[place]]
            at += 2 * len(own)
        lengths[row] = at - start
    return Records(data[:at], types, lengths)


@njit(cache=True)
def _round(dosages: Array, steps: Array, calls: Array, partial: Array) -> None:
    """Each dosage in steps, its call, and whether that call falls short of it."""
    i = np.int32
    for person in range(len(dosages)):
        step = i(dosages[person] * np.float32(ONE_COPY) + np.float32(0.5))
        near = i(i(step + i(CALLED_WITHIN)) & i(ONE_COPY - 1)) <= i(2 * CALLED_WITHIN)
        steps[person] = step
        calls[person] = i(step + i(ONE_COPY // 2)) >> i(14) if near & (step >= 0) else i(_NO_CALL)
        partial[person] = (i(step & i(ONE_COPY - 1)) != 0) & (step >= 0)


@njit(cache=True)
def _nonzero(flags: Array, places: Array) -> Array:
    """With no branch on each flag, which would be mispredicted."""
    count, words = np.uint64(0), flags[: len(flags) // 8 * 8].view(np.uint64)
    for word in range(len(words)):
        if words[word]:
            for place in range(8 * word, 8 * word + 8):
                places[count] = place
                count += np.uint64(flags[np.uint64(place)] > 0)
    return places[:count]


@njit(cache=True)
def _pack(values: Array, count: int, bits: int, data: Array, at: int) -> int:
    """`values` must go on with zeros to a whole byte."""
    packed = data[at : at + (count * bits + 7) // 8]
    if bits == 1:
        words = values[: 8 * len(packed)].view(np.uint64)
        for place in range(len(packed)):
            packed[place] = (words[place] * np.uint64(0x0102040810204080)) >> np.uint64(56)
    else:
        fours = values[: 4 * len(packed)].view(np.uint32)
        for place in range(len(packed)):
            packed[place] = np.uint32(fours[place] * np.uint32(0x01041040)) >> np.uint32(24)
    return at + len(packed)


@njit(cache=True)
def _write_list(listed: Array, people: int, calls: Array, data: Array, at: int) -> int:
    """Each group's first person and its size, then any calls, then the gaps within groups."""
    at, groups = _write_number(len(listed), data, at), -(-len(listed) // _GROUP)
    width = 1 + (people >= 1 << 8) + (people >= 1 << 16) + (people >= 1 << 24)
    for first in listed[::_GROUP]:
        for byte in range(width):
            data[at], at = first >> 8 * byte, at + 1
    sizes, at = at, at + max(groups - 1, 0)
    if len(calls):
        at = _pack(np.append(calls[listed], np.zeros(3, np.uint8)), len(listed), 2, data, at)
    for group in range(groups):
        start = at
        for place in range(group * _GROUP + 1, min((group + 1) * _GROUP, len(listed))):
            at = _write_number(int(listed[place]) - int(listed[place - 1]), data, at)
        if group < groups - 1:
            data[sizes + group] = at - start - (_GROUP - 1)
    return at


@njit(cache=True, inline="always")
def _write_number(number: int, data: Array, at: int) -> int:
    while number > 127:
        data[at], at, number = number & 127 | 128, at + 1, number >> 7
    data[at] = number
    return at + 1
