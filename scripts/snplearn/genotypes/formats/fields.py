"""The values within a record, for the numba readers."""

from enum import IntEnum

import numpy as np
from numba import njit

from snplearn.core.arrays import Array

TAB, LINE_END, RETURN, COMMA, DOT, SLASH, ZERO, COLON, BAR = b"\t\n\r,./0:|"
PLUS, MINUS, EXPONENT, SPACE = b"+-e "
NO_ALLELE = -1


class Fault(IntEnum):
    NONE = 0
    COLUMNS = 1
    SITE = 2
    POSITION = 3
    ALT_COUNT = 4
    CALL = 5
    ALLELE = 6
    PLOIDY = 7
    DOSAGE = 8
    NEEDS_DOSAGES = 9  # no fault of the file's: scan it again for dosages


@njit(cache=True, inline="always")
def read_call(text: Array, at: int, alts: int) -> tuple[Fault, int, int, int]:
    """A call's two alleles and its ploidy. A haploid call gives its allele twice."""
    a = b = NO_ALLELE
    ploidy = 0
    if text[at] == SLASH or text[at] == BAR:  # VCF 4.4 may phase the first allele too
        at += 1
    while True:
        if text[at] == DOT:
            b, end = NO_ALLELE, at + 1
        else:
            b, end = read_integer(text, at)
        if end == at:
            return Fault.CALL, a, b, ploidy
        if b > alts:
            return Fault.ALLELE, a, b, ploidy
        ploidy += 1
        if ploidy == 1:
            a = b
        if ends_value(text, end):
            return Fault.PLOIDY if ploidy > 2 else Fault.NONE, a, b, ploidy
        if text[end] != SLASH and text[end] != BAR:
            return Fault.CALL, a, b, ploidy
        at = end + 1


@njit(cache=True, inline="always")
def subfield(text: Array, at: int, place: int) -> int:
    """Where a sample's value number `place` starts, or -1 if it has none."""
    if place < 0:
        return -1
    while place > 0:
        if text[at] == TAB or text[at] == LINE_END:
            return -1
        place -= text[at] == COLON
        at += 1
    return at


@njit(cache=True, inline="always")
def ends_value(text: Array, at: int | np.uint64) -> bool:
    byte = text[at]
    return bool(
        byte == COLON
        or byte == TAB
        or byte == LINE_END
        or (byte == RETURN and text[np.int64(at) + 1] == LINE_END)
    )


@njit(cache=True, inline="always")
def read_integer(text: Array, at: int) -> tuple[int, int]:
    value = 0
    while ZERO <= text[at] <= ZERO + 9:
        value = min(value * 10 + text[at] - ZERO, 1 << 50)
        at += 1
    return value, at


@njit(cache=True)
def read_number(text: Array, start: int) -> tuple[float, int]:
    """An unsigned decimal number, or NaN where there are no digits, and where it ends."""
    whole, at = read_integer(text, start)
    value, digits = float(whole), at - start
    if text[at] == DOT:
        at, scale = at + 1, 0.1
        while ZERO <= text[at] <= ZERO + 9:
            value += scale * (text[at] - ZERO)
            at, scale, digits = at + 1, scale / 10, digits + 1
    if digits and text[at] | 32 == EXPONENT:
        negative = text[at + 1] == MINUS
        power, at = read_integer(text, at + 1 + (negative or text[at + 1] == PLUS))
        value *= 10.0 ** float(-power if negative else power)
    return value if digits else np.nan, at


@njit(cache=True, inline="always")
def number_at(text: Array, field: int, place: int) -> float:
    """The first number of a sample's value, or NaN."""
    at = subfield(text, field, place)
    return read_number(text, at)[0] if at >= 0 else np.nan


@njit(cache=True, inline="always")
def has_no_reads(depth: float, quality: float, reference_reads: float) -> bool:
    """From DP, GQ and AD, or NaN. A block of reference calls may lose its depths, but not its quality."""
    return depth == 0 or (np.isnan(depth) and not quality > 0 and reference_reads == 0)


@njit(cache=True, inline="always")
def little_endian(data: Array, at: int, width: int) -> int:
    """An unsigned integer of a binary format. Bytes past the end count as 0."""
    value = 0
    for place in range(at, min(at + width, len(data))):
        value += data[place] * (1 << 8 * (place - at))
    return value
