"""The records of a VCF, BCF or .pvar with their whole INFO, and without their genotypes."""

import re
from collections.abc import Iterator
from pathlib import Path

import pandas as pd

from snplearn.core.errors import InputError
from snplearn.core.files import open_bytes
from snplearn.core.parallel import Pool
from snplearn.genotypes.files import MAX_HEADER_BYTES, variant_file
from snplearn.genotypes.formats import text
from snplearn.genotypes.formats.bcf import bcf_as_text, is_bcf, open_bcf
from snplearn.genotypes.sites import read_sites

BLOCK_BYTES = 1 << 23
_HEADER_LINE = rb"(?:\xef\xbb\xbf)?[#\r\n]"
_NEEDED = ["chrom", "pos", "ref", "alt", "info"]


class Records:
    def __init__(self, path: Path) -> None:
        path = variant_file(path)
        self.path, self._size = path, 0
        text.require_bgzip_end(path)
        if is_bcf(path):
            with open_bcf(path) as file:
                header = bytearray(str(file.header), "utf-8")
        else:
            with open_bytes(path) as lines:
                header = bytearray()
                while re.match(_HEADER_LINE, line := lines.readline(MAX_HEADER_BYTES)):
                    header += line
                self._size = len(header)
        self.meta, _, names = header.decode("utf-8-sig", errors="replace").partition("#CHROM")
        listed = ["chrom", *names.lower().split()[:8]]
        self._columns = listed[: listed.index("info") + 1] if "info" in listed else []

    def blocks(self, pool: Pool) -> Iterator[pd.DataFrame]:
        if not set(_NEEDED) <= set(self._columns):
            raise InputError(
                f"{self.path} has no #CHROM line with POS, REF, ALT and INFO. Is it a VCF?"
            )
        if self._size:
            blocks = text.read_blocks(self.path, BLOCK_BYTES, pool)
            pieces = text.whole_lines(self.path, blocks, self._size)
        else:
            pieces = bcf_as_text(self.path, BLOCK_BYTES, drop_samples=True)
        held = bytearray()
        for sites in pool.stream(self._without_genotypes, pieces):
            held += sites
            if len(held) >= BLOCK_BYTES:
                yield read_sites(self.path, held, self._columns)
                held = bytearray()
        if held.strip():
            yield read_sites(self.path, held, self._columns)

    def _without_genotypes(self, piece: memoryview) -> bytes:
        lines, count = bytes(piece), len(self._columns)
        if lines.count(b"\t", 0, lines.find(b"\n")) < count:
            return lines
        start, sites, kept = re.compile(rb"[^\t\n]*(?:\t[^\t\r\n]*){0,%d}" % (count - 1)), [], 0
        while kept < len(lines) and (site := start.match(lines, kept)):
            sites.append(site[0])
            kept = lines.find(b"\n", site.end()) + 1 or len(lines)
        return b"\n".join([*sites, b""])
