"""VCF and BCF files as a source of genotypes."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

import pandas as pd
import pysam

from snplearn.errors import InputError
from snplearn.genotypes import scanner, text
from snplearn.genotypes.scanner import Fault, Scan
from snplearn.genotypes.sites import IMPUTATION_KEYS, SITE_COLUMNS, read_sites, split_alts
from snplearn.genotypes.source import Source, check_samples
from snplearn.genotypes.spool import Spool
from snplearn.parallel import Pool

_FAULTS = {
    Fault.COLUMNS: "has {detail} columns, but the #CHROM line has {columns}",
    Fault.SITE: "has a CHROM, REF or ALT that is empty or holds a space",
    Fault.POSITION: f"has a POS that is not a whole number up to {scanner.MAX_POSITION:,}",
    Fault.ALT_COUNT: f"has more ALT alleles than the limit of {scanner.MAX_ALTS:,}",
    Fault.CALL: "has a GT for sample {sample!r} that is not a call such as 0/1 or ./.",
    Fault.ALLELE: "has a GT for sample {sample!r} with an allele that ALT does not list",
    Fault.PLOIDY: "has a GT for sample {sample!r} with three or more alleles",
    Fault.DOSAGE: "has a DS for sample {sample!r} that is not one number from 0 to 2 per ALT",
}


@dataclass(frozen=True)
class Header:
    samples: list[str]
    meta: str  # the ## lines
    size: int  # in bytes
    lines: int

    @property
    def contig_lengths(self) -> dict[str, int]:
        contigs = re.findall(r"^##contig=<ID=([^,>]+).*?[<,]length=(\d+)", self.meta, re.MULTILINE)
        return {name: int(length) for name, length in contigs}


def read_header(path: Path) -> Header:
    text.require_bgzip_end(path)
    if _is_bcf(path):
        with _open_bcf(path) as file:
            return _parse_header(path, str(file.header).encode().splitlines(keepends=True))
    with text.reporting_damage(path), text.open_bytes(path) as lines:
        return _parse_header(path, iter(lambda: lines.readline(text.MAX_LINE_BYTES), b""))


def open_vcf(path: Path, scratch: Path, pool: Pool, *, min_gq: float, min_dp: float) -> Source:
    """Scan the whole file into `scratch`, since a PGEN needs its variant count up front."""
    header = read_header(path)
    keep_info = any(f"##INFO=<ID={key}," in header.meta for key in IMPUTATION_KEYS)
    options = scanner.Options(len(header.samples), float(min_gq), float(min_dp), keep_info)
    size = block_size(options.samples)
    if _is_bcf(path):
        pieces, unit, line = _bcf_as_text(path, size), "record", 1
    else:
        lines = text.whole_lines(path, text.read_blocks(path, size, pool), header.size)
        pieces, unit, line = _ended(path, lines), "line", header.lines + 1
    first = next(pieces, None)
    if first is None:
        raise InputError(f"{path} holds no variants.")
    dosages = _has_only_dosages(first)

    spool = Spool(scratch, options.samples, dosages)
    sites = bytearray()
    for scan in pool.stream(
        lambda piece: scanner.scan(piece, options, dosages), chain([first], pieces)
    ):
        line += scan.lines
        if scan.fault:
            raise InputError(f"{path}, {unit} {line:,}, {_describe(scan, header.samples)}")
        spool.append(scan.genotypes)
        sites += scan.sites
    if not sites:
        raise InputError(f"{path} holds no variants.")
    records = read_sites(path, sites, [*SITE_COLUMNS, "genotyped"])
    samples = pd.DataFrame({"sample": header.samples, "sex": "NA"})
    return Source(samples, split_alts(records), spool.finish().read_exact, dosages, spool.join)


def block_size(samples: int) -> int:
    """Bytes of text to scan at a time: small enough for the cache, yet several lines."""
    return max(1 << 22, 256 * samples)


def _parse_header(path: Path, lines: Iterable[bytes]) -> Header:
    meta, size = [], 0
    for number, raw in enumerate(lines, start=1):
        size += len(raw)
        line = raw.decode("utf-8-sig", errors="replace").rstrip("\r\n")
        if line.startswith("##") or not line:
            meta.append(line)
            continue
        columns = line.split("\t")
        if columns[0] != "#CHROM" or len(columns) < scanner.FORMAT:
            raise InputError(
                f"{path}, line {number:,}: expected VCF's tab-separated #CHROM line, "
                f"but found {line[:40]!r}."
            )
        samples = columns[scanner.FIRST_SAMPLE :]
        check_samples(path, samples)
        return Header(samples, "\n".join(meta), size, number)
    raise InputError(f"{path} ends before its #CHROM line. Is it a whole VCF?")


def _ended(path: Path, pieces: Iterable[memoryview]) -> Iterator[memoryview]:
    """Accept a last line with no line end, unless its last call may have been cut in half."""
    for piece in pieces:
        if piece[-1] == scanner.LINE_END:
            yield piece
        elif re.search(rb"\t\d+$", piece):
            raise InputError(
                f"{path} looks truncated: its last line stops inside a call. "
                "Copy or make the file again."
            )
        else:
            yield memoryview(bytes(piece) + b"\n")


def _has_only_dosages(piece: memoryview) -> bool:
    columns = bytes(piece).split(b"\t", scanner.FIRST_SAMPLE)
    keys = columns[scanner.FORMAT].split(b":") if len(columns) > scanner.FORMAT else []
    return b"DS" in keys and b"GT" not in keys


def _describe(scan: Scan, samples: list[str]) -> str:
    problem = _FAULTS[scan.fault].format(
        detail=scan.detail,
        columns=scanner.FIRST_SAMPLE + len(samples),
        sample=samples[min(scan.detail, len(samples) - 1)],
    )
    return f"{problem}. Correct or remove it, or make the file again if it was cut short."


def _is_bcf(path: Path) -> bool:
    with text.reporting_damage(path), text.open_bytes(path) as file:
        return file.read(3) == b"BCF"


def _open_bcf(path: Path) -> pysam.VariantFile:
    pysam.set_verbosity(0)
    try:
        return pysam.VariantFile(str(path))
    except (OSError, ValueError) as error:
        raise InputError(
            f"{path} has a BCF header that cannot be read ({error}). "
            "Check that the file is whole and that no sample is listed twice."
        ) from error


def _bcf_as_text(path: Path, size: int) -> Iterator[memoryview]:
    block, records = bytearray(), 0
    try:
        with _open_bcf(path) as file:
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
