"""About how large a study is, from the first bytes of its files. The Snakefile imports this."""

import gzip
import struct
import zlib
from functools import cache
from io import BufferedIOBase
from pathlib import Path

from snplearn.core.costs import Size
from snplearn.genotypes.files import MAX_HEADER_BYTES, companions, is_bgen, pgen_index

SAMPLED_BYTES = 1 << 22


@cache
def size_of(path: Path) -> Size:
    """Exact for PLINK and BGEN files. A damaged file counts as tiny: its own job says what is wrong."""
    try:
        if path.suffix.lower() == ".bed":
            samples = len(companions(path)[1].read_bytes().strip().split(b"\n"))
            return Size(samples, path.stat().st_size // -(-samples // 4))
        with open(pgen_index(path), "rb") as file:
            start = file.peek(16)
            if is_bgen(path):
                return Size(*reversed(struct.unpack_from("<8xII", start)))
            if path.suffix.lower() == ".pgen":
                variants, samples = struct.unpack_from("<3xII", start)
                return Size(samples, variants)
            text = gzip.GzipFile(fileobj=file) if start.startswith(b"\x1f\x8b") else file
            is_bcf = text.peek(3).startswith(b"BCF")
            samples, records = _sample_bcf(text) if is_bcf else _sample_vcf(text)
            return Size(samples, records * path.stat().st_size // file.tell())
    except OSError, EOFError, ZeroDivisionError, struct.error, zlib.error:
        return Size(1, 1)


def _sample_vcf(text: BufferedIOBase) -> tuple[int, int]:
    while (line := text.readline(MAX_HEADER_BYTES)).removeprefix(b"\xef\xbb\xbf").startswith(b"##"):
        pass
    samples = max(line.count(b"\t") - 8, 1)
    return samples, text.read(max(SAMPLED_BYTES, 1024 * samples)).count(b"\n")


def _sample_bcf(data: BufferedIOBase) -> tuple[int, int]:
    header = data.read(min(struct.unpack("<5xI", data.read(9))[0], MAX_HEADER_BYTES))
    samples = max(header.rpartition(b"#CHROM")[2].count(b"\t") - 8, 1)
    sample, at, records = data.read(max(SAMPLED_BYTES, 1024 * samples)), 0, 0
    while at + 8 <= len(sample):
        at, records = at + 8 + sum(struct.unpack_from("<II", sample, at)), records + 1
    return samples, records
