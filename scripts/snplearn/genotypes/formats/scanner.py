"""The numba scanner that turns VCF data lines into one row of genotypes per ALT allele."""

from typing import NamedTuple

import numpy as np
from numba import njit

from snplearn.core.arrays import MISSING, Array, Calls
from snplearn.core.simd import lowest_bit, matching_bytes
from snplearn.genotypes.formats.dosages import Places, read_dosages
from snplearn.genotypes.formats.fields import (
    BAR,
    COLON,
    COMMA,
    DOT,
    LINE_END,
    NO_ALLELE,
    RETURN,
    SLASH,
    SPACE,
    TAB,
    ZERO,
    Fault,
    ends_value,
    has_no_reads,
    number_at,
    read_call,
    read_integer,
    subfield,
)
from snplearn.genotypes.sites import MAX_POSITION

MAX_ALTS = 1000

GT, DS, HDS, GP, GQ, DP, AD = map(int.from_bytes, b"GT DS HDS GP GQ DP AD".split())
CHROM, POS, ID, REF, ALT, QUAL, FILTER, INFO, FORMAT, FIRST_SAMPLE = range(10)
# What a record holds: neither GT nor dosages, either, or a DS with nothing to show its ploidy.
NOTHING, GENOTYPES, BARE_DOSAGES = range(3)


class Options(NamedTuple):
    samples: int
    min_gq: float = 0.0
    min_dp: float = 0.0
    keep_info: bool = False
    prefer_dosages: bool = False


class Scan(NamedTuple):
    """What one block of lines held. After a fault, `lines` counts the good lines before it."""

    genotypes: Array  # (rows, samples): calls, or dosages with MISSING for missing
    sites: bytes  # per record: CHROM POS ID REF ALT FILTER INFO, then what it holds
    lines: int
    fault: Fault
    detail: int  # the sample at fault, or the number of columns found


def scan(text: bytes | memoryview, options: Options, dosages: bool = False) -> Scan:
    """Scan whole data lines. With `dosages`, those stand in for an absent GT, or by preference."""
    data = np.frombuffer(text, np.uint8)
    if data[-1] != LINE_END:
        raise ValueError("the text must end with a line end")
    template = np.empty(0, np.float32 if dosages else np.int8)
    genotypes, sites, lines, fault, detail = _scan(data, template, *options)
    return Scan(genotypes, sites.tobytes(), lines, Fault(fault), detail)


@njit(cache=True, nogil=True)
def _scan(
    text: Array,
    template: Array,
    samples: int,
    min_gq: float,
    min_dp: float,
    keep_info: bool,
    prefer_dosages: bool,
) -> tuple[Array, Array, int, int, int]:
    genotypes = np.empty((len(text) // (4 * samples + 16) + 1, samples), template.dtype)
    sites = np.empty(1 << 14, np.uint8)
    starts = np.empty(FIRST_SAMPLE + samples + 1, np.int64)
    at = rows = site_bytes = lines = detail = 0
    fault = Fault.NONE
    while at < len(text):
        if text[at] == LINE_END or (text[at] == RETURN and text[at + 1] == LINE_END):
            at += 1 + (text[at] == RETURN)
            lines += 1
            continue
        starts[0] = at
        detail, _ = _find_columns(text, starts[: FIRST_SAMPLE + 1], stop_when_full=True)
        fault = _check_site(text, starts) if detail > FIRST_SAMPLE else Fault.COLUMNS
        if fault != Fault.NONE:
            break
        alts = _count_alts(text, starts[ALT], starts[ALT + 1] - 1)
        if alts > MAX_ALTS:
            fault = Fault.ALT_COUNT
            break
        genotypes = _with_room(genotypes, rows, max(alts, 1))
        record = genotypes[rows : rows + max(alts, 1)]
        fault, detail, at, holds = _read_samples(
            text, starts, alts, min_gq, min_dp, prefer_dosages, record
        )
        if fault != Fault.NONE:
            break
        sites = _with_room(sites, site_bytes, starts[FIRST_SAMPLE] - starts[CHROM] + 4)
        site_bytes = _copy_site(text, starts, keep_info, holds, sites, site_bytes)
        rows += len(record)
        lines += 1
    return genotypes[:rows], sites[:site_bytes], lines, fault.value, detail


@njit(cache=True)
def _with_room(buffer: Array, used: int, more: int) -> Array:
    if used + more <= len(buffer):
        return buffer
    larger = np.empty((used + used // 2 + more, *buffer.shape[1:]), buffer.dtype)
    source, target = buffer[:used].reshape(-1), larger.reshape(-1)
    for i in range(len(source)):
        target[i] = source[i]
    return larger


@njit(cache=True, inline="always")
def _bits_of(text: Array, at: int, byte: int) -> np.uint64:
    if at + 64 <= len(text):
        return matching_bytes(text, at, np.uint8(byte))
    bits = np.uint64(0)
    for i in range(len(text) - at):
        bits |= np.uint64(text[at + i] == byte) << np.uint64(i)
    return bits


@njit(cache=True)
def _find_columns(text: Array, starts: Array, stop_when_full: bool) -> tuple[int, int]:
    """Note where the columns after starts[0] begin. Returns their count and the line's end."""
    one = np.uint64(1)
    count, at = 1, starts[0]
    while True:
        tabs, ends = _bits_of(text, at, TAB), _bits_of(text, at, LINE_END)
        tabs &= (ends - one) & ~ends
        while tabs:
            if count < len(starts):
                starts[np.uint64(count)] = at + lowest_bit(tabs) + 1
            count += 1
            tabs &= tabs - one
        if ends or (stop_when_full and count >= len(starts)):
            return count, at + lowest_bit(ends)
        at += 64


@njit(cache=True)
def _check_site(text: Array, starts: Array) -> Fault:
    if starts[CHROM + 1] == starts[CHROM] + 1 or starts[REF + 1] == starts[REF] + 1:
        return Fault.SITE
    for column in (CHROM, REF, ALT):
        for at in range(starts[column], starts[column + 1] - 1):
            if text[at] <= SPACE:
                return Fault.SITE
    position, end = read_integer(text, starts[POS])
    if end == starts[POS] or text[end] != TAB or position > MAX_POSITION:
        return Fault.POSITION
    return Fault.NONE


@njit(cache=True)
def _count_alts(text: Array, start: int, end: int) -> int:
    if end == start or (end == start + 1 and text[start] == DOT):
        return 0
    alts = 1
    for at in range(start, end):
        alts += text[at] == COMMA
    return alts


@njit(cache=True)
def _copy_site(
    text: Array, starts: Array, keep_info: bool, holds: int, sites: Array, used: int
) -> int:
    for column in (CHROM, POS, ID, REF, ALT, FILTER, INFO):
        if column != INFO or keep_info:
            for at in range(starts[column], starts[column + 1] - 1):
                sites[used] = text[at]
                used += 1
        sites[used] = TAB
        used += 1
    sites[used] = ZERO + holds
    sites[used + 1] = LINE_END
    return used + 2


@njit(cache=True)
def _read_samples(
    text: Array,
    starts: Array,
    alts: int,
    min_gq: float,
    min_dp: float,
    prefer_dosages: bool,
    record: Array,
) -> tuple[Fault, int, int, int]:
    """Fill a record's rows. Returns the fault, its detail, the next line and what the record holds."""
    samples, first = record.shape[1], starts[FIRST_SAMPLE]
    gt, ds, hds, gp, gq, dp, ad = [
        _key_place(text, starts, key) for key in (GT, DS, HDS, GP, GQ, DP, AD)
    ]
    places = Places(gt, ds, hds, gp)
    as_dosages = alts > 0 and max(ds, hds, gp) >= 0 and (gt < 0 or prefer_dosages)
    if as_dosages and record.itemsize == 1:
        return Fault.NEEDS_DOSAGES, 0, 0, NOTHING
    only_gt = gt == 0 and first - starts[FORMAT] == 3
    if only_gt and _read_fixed_width(text, first, alts, record):
        return Fault.NONE, 0, first + 4 * samples, GENOTYPES

    fields = starts[FIRST_SAMPLE:]
    found, end = _find_columns(text, fields, stop_when_full=False)
    if found != samples:
        return Fault.COLUMNS, FIRST_SAMPLE + found, 0, NOTHING
    if gt < 0 and not as_dosages:
        record[:] = MISSING
        return Fault.NONE, 0, end + 1, NOTHING
    fault, sample = _read_calls(text, fields, gt, alts, record)
    if fault != Fault.NONE and not alts:  # a record with no ALT is never stored
        fault, record[:] = Fault.NONE, MISSING
    if max(dp, ad) >= 0:
        _mask_unread(text, fields, places, dp, ad, gq, record)
    if as_dosages and fault == Fault.NONE:
        fault, sample = read_dosages(text, fields, places, record)
    _mask_below(text, fields, gq, min_gq, record)
    _mask_below(text, fields, dp, min_dp, record)
    return fault, sample, end + 1, GENOTYPES if max(gt, hds, gp) >= 0 else BARE_DOSAGES


@njit(cache=True)
def _key_place(text: Array, starts: Array, key: int) -> int:
    """The place of a key in FORMAT, or -1."""
    place = word = 0
    for at in range(starts[FORMAT], starts[FIRST_SAMPLE]):
        if text[at] != COLON and text[at] != TAB:
            word = min(word * 256 + max(text[at], 1), 1 << 40)
        elif word == key:
            return place
        else:
            place, word = place + 1, 0
    return -1


@njit(cache=True)
def _read_fixed_width(text: Array, first: int, alts: int, record: Calls) -> bool:
    """Read a line of calls like 0/1 with vector instructions. False if it is any other line."""
    samples = record.shape[1]
    end = first + 4 * samples
    if end > len(text) or text[end - 1] != LINE_END or alts > 9:
        return False
    words = text[first:end].view(np.uint32)
    u8 = np.uint8
    largest, dot = u8(alts), u8(DOT - ZERO + 256)
    for row in range(len(record)):
        calls, allele = record[row], u8(row + 1)
        regular = np.int32(0)
        for sample in range(samples):
            word = words[sample]
            a, b = u8(u8(word) - u8(ZERO)), u8(u8(word >> 16) - u8(ZERO))
            between, after = u8(word >> 8), u8(word >> 24)
            alleles = ((a <= largest) | (a == dot)) & ((b <= largest) | (b == dot))
            joined = (between == SLASH) | (between == BAR)
            regular = np.int32(regular + (alleles & joined & (after == TAB)))
            count = np.int8(np.int8(a == allele) + np.int8(b == allele))
            calls[sample] = np.int8(MISSING) if (a == dot) | (b == dot) else count
        if regular != samples - 1:
            return False
    # The last call ends in a line end, not a tab, so the count above left it unchecked.
    return read_call(text, end - 4, alts)[0] == Fault.NONE and text[end - 3] in (SLASH, BAR)


@njit(cache=True)
def _read_calls(
    text: Array, fields: Array, place: int, alts: int, record: Calls
) -> tuple[Fault, int]:
    if place < 0:
        record[:] = MISSING
        return Fault.NONE, 0
    record[:] = 0
    for sample in range(record.shape[1]):
        at = subfield(text, fields[sample], place)
        if at >= 0 and _is_plain_reference(text, np.uint64(at)):
            continue
        fault, a, b, _ = (
            (Fault.NONE, NO_ALLELE, NO_ALLELE, 0) if at < 0 else read_call(text, at, alts)
        )
        if fault != Fault.NONE:
            return fault, sample
        if a == NO_ALLELE or b == NO_ALLELE:
            record[:, sample] = MISSING
            continue
        if a > 0:
            record[a - 1, sample] += 1
        if b > 0:
            record[b - 1, sample] += 1
    return Fault.NONE, 0


@njit(cache=True, inline="always")
def _is_plain_reference(text: Array, at: np.uint64) -> bool:
    """Most calls are 0/0. Unsigned offsets spare numba its test for negative indices."""
    u = np.uint64
    return bool(
        text[at] == ZERO
        and (text[at + u(1)] == SLASH or text[at + u(1)] == BAR)
        and text[at + u(2)] == ZERO
        and ends_value(text, at + u(3))
    )


@njit(cache=True)
def _mask_unread(
    text: Array, fields: Array, places: Places, dp: int, ad: int, gq: int, record: Array
) -> None:
    """GATK and GLnexus write a no-call as a reference call with no reads. An imputed one has a dosage."""
    for sample in range(record.shape[1]):
        field = fields[sample]
        at = subfield(text, field, dp)
        if at >= 0 and text[at] > ZERO:
            continue
        depth, quality = number_at(text, field, dp), number_at(text, field, gq)
        if not has_no_reads(depth, quality, number_at(text, field, ad)) or record[:, sample].any():
            continue
        if (
            np.isnan(number_at(text, field, places.ds))
            and np.isnan(number_at(text, field, places.hds))
            and np.isnan(number_at(text, field, places.gp))
        ):
            record[:, sample] = MISSING


@njit(cache=True)
def _mask_below(text: Array, fields: Array, place: int, least: float, record: Array) -> None:
    """Make calls missing where a value is below `least`. An absent value masks nothing."""
    if place < 0 or least <= 0:
        return
    for sample in range(record.shape[1]):
        if number_at(text, fields[sample], place) < least:
            record[:, sample] = MISSING
