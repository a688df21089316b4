"""VCF and BCF files as a source of genotypes."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pandas as pd

from snplearn.core.errors import InputError
from snplearn.core.files import open_bytes
from snplearn.core.parallel import Pool
from snplearn.genotypes.files import MAX_HEADER_BYTES
from snplearn.genotypes.formats import scanner, text
from snplearn.genotypes.formats.bcf import bcf_as_text, is_bcf, open_bcf, read_calls
from snplearn.genotypes.formats.fields import LINE_END, Fault
from snplearn.genotypes.formats.scanner import Scan
from snplearn.genotypes.formats.source import Source, check_samples, no_samples
from snplearn.genotypes.formats.spool import Spool
from snplearn.genotypes.imputation import IMPUTATION_KEYS
from snplearn.genotypes.settings import ImportSettings
from snplearn.genotypes.sites import MAX_POSITION, SITE_COLUMNS, no_sites, read_sites, split_alts

_FIXED_COLUMNS = ["#CHROM", "POS", "ID", "REF", "ALT", "QUAL", "FILTER", "INFO"]
_FAULTS = {
    Fault.COLUMNS: "has {detail} columns, but the #CHROM line has {columns}",
    Fault.SITE: "has a CHROM, REF or ALT that is empty or holds a space",
    Fault.POSITION: f"has a POS that is not a whole number up to {MAX_POSITION:,}",
    Fault.ALT_COUNT: f"has more ALT alleles than the limit of {scanner.MAX_ALTS:,}",
    Fault.CALL: "has a GT for sample {sample!r} that is not a call such as 0/1 or ./.",
    Fault.ALLELE: "has a GT for sample {sample!r} with an allele that ALT does not list",
    Fault.PLOIDY: "has a GT for sample {sample!r} with three or more alleles",
    Fault.DOSAGE: "has a DS, HDS or GP for sample {sample!r} with a number out of range, or too few or many",
}


@dataclass(frozen=True)
class Header:
    samples: list[str]
    meta: str  # the ## lines
    size: int  # in bytes
    lines: int
    first_chrom: str | None = None


def read_header(path: Path) -> Header:
    text.require_bgzip_end(path)
    if is_bcf(path):
        with open_bcf(path) as file:
            header = _parse_header(path, str(file.header).encode().splitlines(keepends=True))
        first = next(bcf_as_text(path, 1, drop_samples=True), b"")
        return replace(header, first_chrom=_chrom_of(bytes(first)))
    with open_bytes(path) as lines:
        header = _parse_header(path, iter(lambda: lines.readline(MAX_HEADER_BYTES + 1), b""))
        return replace(header, first_chrom=_chrom_of(lines.read(1000)))


def _chrom_of(records: bytes) -> str | None:
    return next(iter(records.decode(errors="replace").split()), None)


def open_vcf(path: Path, scratch: Path, pool: Pool, settings: ImportSettings) -> Source:
    """Scan the whole file into `scratch`, since a PGEN needs its variant count up front."""
    header = read_header(path)
    if not header.samples:
        return Source(no_samples(), no_sites(), np.asarray, False)
    declared = set(re.findall(r"##INFO=<ID=(\w+)", header.meta))
    options = scanner.Options(
        len(header.samples),
        float(settings.min_gq),
        float(settings.min_dp),
        keep_info=not declared or not declared.isdisjoint(IMPUTATION_KEYS),
        prefer_dosages=settings.prefer_dosages,
    )
    # From the fastest way to the one that serves every file. Calls do until a record needs its dosages.
    ways = [(_read_binary, False)] * is_bcf(path) + [(_scan_file, False), (_scan_file, True)]
    for read, dosages in ways:
        with Spool(scratch, options.samples, dosages) as spool:
            if (sites := read(path, header, options, spool, pool)) is not None:
                rows = spool.finish()
                break
    records = read_sites(path, sites or b"", [*SITE_COLUMNS, "holds"])
    holds = records.pop("holds")
    records = records.assign(
        no_genotypes=holds == str(scanner.NOTHING), has_ploidy=holds != str(scanner.BARE_DOSAGES)
    )
    samples = pd.DataFrame({"sample": header.samples, "sex": "NA"})
    return Source(samples, split_alts(records), rows.read_exact, dosages, header.meta, spool.join)


def _read_binary(
    path: Path, header: Header, options: scanner.Options, spool: Spool, pool: Pool
) -> bytes | bytearray | None:
    return read_calls(path, options, block_size(options.samples), spool, pool)


def _scan_file(
    path: Path, header: Header, options: scanner.Options, spool: Spool, pool: Pool
) -> bytes | bytearray | None:
    """Fill the spool. Returns the site columns, or None if it must be a spool of dosages."""
    size = block_size(options.samples)
    if is_bcf(path):
        pieces, unit, line = bcf_as_text(path, size), "record", 1
    else:
        lines = text.whole_lines(path, text.read_blocks(path, size, pool), header.size)
        pieces, unit, line = _ended(path, lines), "line", header.lines + 1
    sites = bytearray()
    for scan in pool.stream(lambda piece: scanner.scan(piece, options, spool.dosages), pieces):
        line += scan.lines
        if scan.fault == Fault.NEEDS_DOSAGES:
            return None
        if scan.fault:
            raise InputError(f"{path}, {unit} {line:,}, {_describe(scan, header.samples)}")
        spool.append(scan.genotypes)
        sites += scan.sites
    return sites


def block_size(samples: int) -> int:
    """Bytes of text to scan at a time: small enough for the cache, yet several lines."""
    return max(1 << 22, 256 * samples)


def _parse_header(path: Path, lines: Iterable[bytes]) -> Header:
    meta, size = [], 0
    for number, raw in enumerate(lines, start=1):
        size += len(raw)
        if size > MAX_HEADER_BYTES:
            raise InputError(f"{path} has a header over the limit of 256 MiB. Is it a VCF?")
        line = raw.decode("utf-8-sig", errors="replace").rstrip("\r\n")
        if line.startswith("##") or not line:
            meta.append(line)
            continue
        columns = line.split("\t")
        if columns[: scanner.FORMAT] != _FIXED_COLUMNS or columns[scanner.FORMAT :][:1] not in (
            [],
            ["FORMAT"],
        ):
            raise InputError(
                f"{path}, line {number:,}: expected VCF's tab-separated #CHROM line, "
                f"but found {line[:60]!r}."
            )
        samples = columns[scanner.FIRST_SAMPLE :]
        check_samples(path, samples)
        return Header(samples, "\n".join(meta), size, number)
    raise InputError(f"{path} ends before its #CHROM line. Is it a whole VCF?")


def _ended(path: Path, pieces: Iterable[memoryview]) -> Iterator[memoryview]:
    """Accept a last line with no line end, unless its last call may have been cut in half."""
    for piece in pieces:
        if piece[-1] == LINE_END:
            yield piece
        elif re.search(rb"\t\d+$", piece):
            raise InputError(
                f"{path} looks truncated: its last line stops inside a call. "
                "Copy or make the file again."
            )
        else:
            yield memoryview(bytes(piece) + b"\n")


def _describe(scan: Scan, samples: list[str]) -> str:
    problem = _FAULTS[scan.fault].format(
        detail=scan.detail,
        columns=scanner.FIRST_SAMPLE + len(samples),
        sample=samples[min(scan.detail, len(samples) - 1)],
    )
    return f"{problem}. Correct or remove it, or make the file again if it was cut short."
