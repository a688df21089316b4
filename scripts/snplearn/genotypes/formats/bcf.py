"""BCF files. Calls are read from the binary records, and all else as the text that htslib makes of them."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pysam
import pysam.bcftools
from numba import njit

from snplearn.core.arrays import MISSING, Array, Calls
from snplearn.core.errors import InputError
from snplearn.core.files import open_bytes
from snplearn.core.parallel import Pool
from snplearn.genotypes.formats import text
from snplearn.genotypes.formats.fields import has_no_reads, little_endian
from snplearn.genotypes.formats.scanner import GENOTYPES, MAX_ALTS, Options
from snplearn.genotypes.formats.spool import Spool

_KEYS = ["GT", "GQ", "DP", "AD", "DS", "HDS", "GP"]
GT, GQ, DP, AD, DS, HDS, GP = range(len(_KEYS))
INT8, INT16, FLOAT = 1, 2, 5
_BYTES_OF_TYPE = np.array([0, 1, 2, 4, 0, 4, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0])
_FIXED_BYTES = 32  # of a record: its two lengths, and the fields up to its count of samples


def is_bcf(path: Path) -> bool:
    with open_bytes(path) as file:
        return file.read(3) == b"BCF"


def open_bcf(path: Path, drop_samples: bool = False) -> pysam.VariantFile:
    pysam.set_verbosity(0)
    try:
        return pysam.VariantFile(str(path), drop_samples=drop_samples)
    except (OSError, ValueError) as error:
        raise InputError(
            f"{path} has a BCF header that cannot be read ({error}). "
            "Check that the file is whole and that no sample is listed twice."
        ) from error


def bcf_as_text(path: Path, size: int, drop_samples: bool = False) -> Iterator[memoryview]:
    block, records = bytearray(), 0
    try:
        with open_bcf(path, drop_samples) as file:
            for record in file:
                block += str(record).encode()
                records += 1
                if len(block) >= size:
                    yield memoryview(bytes(block))
                    block.clear()
    except (OSError, ValueError) as error:
        raise InputError(
            f"{path} is truncated or damaged at record {records + 1:,} ({error}). "
            "Copy or make the file again."
        ) from error
    if block:
        yield memoryview(bytes(block))


def read_calls(path: Path, options: Options, size: int, spool: Spool, pool: Pool) -> bytes | None:
    """Fill the spool, and return the sites as the scanner gives them.

    None means that a record needs its dosages or has a fault, either of which the scanner then finds.
    """
    with open_bcf(path) as file:
        formats: Any = file.header.formats
        keys = np.array([formats[key].id if key in formats else -1 for key in _KEYS])
    with open_bytes(path) as start:
        header = start.read(9)
        header += start.read(int.from_bytes(header[5:], "little"))
    pieces = _whole_records(text.read_blocks(path, size, pool), len(header))
    with open(bare := spool.folder / "sites.bcf", "wb") as sites:
        sites.write(header)
        for block in pool.stream(lambda piece: _decode(piece, keys, *options), pieces):
            if not block.is_plain:
                return None
            spool.append(block.calls)
            sites.write(block.sites)
    info = "%INFO" if options.keep_info else ""
    line = f"%CHROM\t%POS\t%ID\t%REF\t%ALT\t%FILTER\t{info}\t{GENOTYPES}\n"
    try:
        pysam.bcftools.query(
            "-f", line, "-o", str(listed := bare.with_suffix(".tsv")), str(bare), catch_stdout=False
        )
    except pysam.SamtoolsError:
        return None
    return listed.read_bytes()


def _whole_records(blocks: Iterable[bytes], skip: int) -> Iterator[Array]:
    """Drop the first `skip` bytes, and recut the rest at the ends of records."""
    held = np.zeros(0, np.uint8)
    for block in blocks:
        held, skip = np.r_[held, np.frombuffer(block, np.uint8)[skip:]], max(skip - len(block), 0)
        end = _record_starts(held)[-1]
        yield held[:end]
        held = held[end:]
        if max(little_endian(held, 0, 4), little_endian(held, 4, 4)) > text.MAX_LINE_BYTES:
            break
    yield held


class Block(NamedTuple):
    is_plain: bool
    calls: Calls  # a row for each ALT
    sites: Array  # the records without their samples


@njit(cache=True, nogil=True)
def _record_starts(data: Array) -> Array:
    """Of the whole records, and the end of the last."""
    starts = [0]
    while True:
        at = starts[-1]
        end = at + 8 + little_endian(data, at, 4) + little_endian(data, at + 4, 4)
        if end > len(data):
            return np.array(starts)
        starts.append(end)


@njit(cache=True, nogil=True)
def _decode(
    data: Array,
    keys: Array,
    samples: int,
    min_gq: float,
    min_dp: float,
    _info: bool,
    prefer_dosages: bool,
) -> Block:
    starts = _record_starts(data)
    alts = np.array([little_endian(data, at + 26, 2) - 1 for at in starts[:-1]], np.int64)
    ends = np.array([at + 8 + little_endian(data, at, 4) for at in starts[:-1]], np.int64)
    is_sound = (alts <= MAX_ALTS) & (ends - starts[:-1] >= _FIXED_BYTES)
    is_plain = bool(starts[-1] == len(data) and is_sound.all())
    calls = np.empty((np.maximum(alts, 1).sum() * is_plain, samples), np.int8)
    sites, row, used = np.empty((ends - starts[:-1]).sum(), np.uint8), 0, 0
    fields = np.empty((len(keys), 3), np.int64)
    for record in range(len(alts) * is_plain):
        at, own = starts[record], calls[row : row + max(alts[record], 1)]
        values = data[ends[record] : starts[record + 1]]
        if not (
            little_endian(data, at + 28, 3) == samples
            and _find_fields(values, data[at + 31], samples, keys, fields)
            and not (prefer_dosages and fields[DS:, 2].any())
            and _read_genotypes(values, fields[GT], alts[record], own)
        ):
            return Block(False, calls, sites)
        _mask(values, fields, min_gq, min_dp, own)
        site = sites[used : used + ends[record] - at]
        for place in range(len(site)):
            site[place] = 0 if 4 <= place < 8 or place == 31 else data[at + place]
        row, used = row + len(own), used + len(site)
    return Block(is_plain, calls, sites)


@njit(cache=True)
def _find_fields(values: Array, count: int, samples: int, keys: Array, fields: Array) -> bool:
    """Note each key's start, type and values per sample, which are 0 if it is absent. False on damage."""
    fields[:], at = 0, 0
    for _ in range(count):
        key, at = _typed_integer(values, at)
        kind, width, at = (
            little_endian(values, at, 1) & 15,
            little_endian(values, at, 1) >> 4,
            at + 1,
        )
        if width == 15:
            width, at = _typed_integer(values, at)
        for place in range(len(keys)):
            if keys[place] == key:
                fields[place, 0], fields[place, 1], fields[place, 2] = at, kind, width
                if not _BYTES_OF_TYPE[kind] or kind > FLOAT:
                    return False
        at += samples * width * _BYTES_OF_TYPE[kind]
    return at == len(values)


@njit(cache=True)
def _typed_integer(values: Array, at: int) -> tuple[int, int]:
    size = _BYTES_OF_TYPE[little_endian(values, at, 1) & 15]
    return little_endian(values, at + 1, size), at + 1 + size


@njit(cache=True)
def _read_genotypes(values: Array, field: Array, alts: int, record: Calls) -> bool:
    start, kind, ploidy = field[0], field[1], field[2]
    if not 1 <= ploidy <= 2 or kind > INT16:
        return False
    codes = values[start : start + record.shape[1] * ploidy * kind]
    if kind == INT16:
        return _count_alleles(codes.view(np.int16), ploidy, alts, record)
    if ploidy == 1:
        return _count_alleles(codes.view(np.int8), 1, alts, record)
    return _count_alleles(codes.view(np.int8), 2, alts, record)


@njit(cache=True, inline="always")
def _count_alleles(codes: Array, ploidy: int, alts: int, record: Calls) -> bool:
    """A code is twice the allele's number from 1, or 0 for none. The least two mean no value and no more."""
    i, highest = np.int16, np.int16(0)
    no_more = i(np.iinfo(codes.dtype).min + 1)
    for row in range(len(record)):
        calls, wanted = record[row], i(row + 2)
        for sample in range(len(calls)):
            first, second = i(codes[ploidy * sample]), i(codes[ploidy * sample + ploidy - 1])
            a, b = i(first >> 1), i((first if second == no_more else second) >> 1)
            highest = max(highest, a, b)
            count = np.int8(np.int8(a == wanted) + np.int8(b == wanted))
            calls[sample] = count if min(a, b) > 0 else np.int8(MISSING)
    return bool(highest <= alts + 1 or alts < 1)


@njit(cache=True)
def _mask(values: Array, fields: Array, min_gq: float, min_dp: float, record: Calls) -> None:
    """As the scanner does."""
    if not fields[GQ:DS, 2].any():
        return
    samples = record.shape[1]
    gq, dp, ad, ds, hds, gp = [_first_numbers(values, field, samples) for field in fields[GQ:]]
    for sample in range(samples):
        is_unread = (
            has_no_reads(dp[sample], gq[sample], ad[sample])
            and np.isnan(ds[sample]) & np.isnan(hds[sample]) & np.isnan(gp[sample])
            and not record[:, sample].any()
        )
        if is_unread or gq[sample] < min_gq or dp[sample] < min_dp:
            record[:, sample] = MISSING


@njit(cache=True)
def _first_numbers(values: Array, field: Array, samples: int) -> Array:
    """Each sample's, or NaN."""
    start, kind, width = field[0], field[1], field[2]
    numbers, own = (
        np.full(samples, np.nan, np.float32),
        values[start : start + samples * width * _BYTES_OF_TYPE[kind]],
    )
    if width and kind == INT8:
        _copy_numbers(own.view(np.int8), numbers)
    elif width and kind == INT16:
        _copy_numbers(own.view(np.int16), numbers)
    elif width and kind == FLOAT:
        _copy_numbers(own.view(np.float32), numbers)
    elif width:
        _copy_numbers(own.view(np.int32), numbers)
    return numbers


@njit(cache=True)
def _copy_numbers(values: Array, numbers: Array) -> None:
    """A missing integer is negative."""
    width = len(values) // len(numbers)
    for sample in range(len(numbers)):
        value = values[np.uint64(sample * width)]
        numbers[sample] = value if value >= 0 else np.nan
