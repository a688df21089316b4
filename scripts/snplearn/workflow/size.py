"""About how large a study is, from the first bytes of its files. The Snakefile imports this."""

import gzip
import struct
import zlib
from io import BufferedIOBase
from pathlib import Path
from typing import NamedTuple

from snplearn.genotypes.files import companions

SAMPLED_BYTES = 1 << 22
MAX_HEADER_BYTES = 1 << 28


class Size(NamedTuple):
    people: int
    variants: int

    @property
    def calls(self) -> int:
        return self.people * self.variants


def size_of(path: Path) -> Size:
    """Exact for PLINK files. A damaged file counts as tiny: its own job says what is wrong."""
    try:
        if path.suffix.lower() == ".bed":
            people = len(companions(path)[1].read_bytes().strip().split(b"\n"))
            return Size(people, path.stat().st_size // -(-people // 4))
        with open(path, "rb") as file:
            start = file.peek(11)
            if path.suffix.lower() == ".pgen":
                variants, people = struct.unpack_from("<3xII", start)
                return Size(people, variants)
            text = gzip.GzipFile(fileobj=file) if start.startswith(b"\x1f\x8b") else file
            is_bcf = text.peek(3).startswith(b"BCF")
            people, records = _sample_bcf(text) if is_bcf else _sample_vcf(text)
            return Size(people, records * path.stat().st_size // file.tell())
    except (OSError, EOFError, ZeroDivisionError, struct.error, zlib.error):
        return Size(1, 1)


def _sample_vcf(text: BufferedIOBase) -> tuple[int, int]:
    while (line := text.readline(MAX_HEADER_BYTES)).removeprefix(b"\xef\xbb\xbf").startswith(b"##"):
        pass
    people = max(line.count(b"\t") - 8, 1)
    return people, text.read(max(SAMPLED_BYTES, 1024 * people)).count(b"\n")


def _sample_bcf(data: BufferedIOBase) -> tuple[int, int]:
    header = data.read(min(struct.unpack("<5xI", data.read(9))[0], MAX_HEADER_BYTES))
    people = max(header.rpartition(b"#CHROM")[2].count(b"\t") - 8, 1)
    sample, at, records = data.read(max(SAMPLED_BYTES, 1024 * people)), 0, 0
    while at + 8 <= len(sample):
        at, records = at + 8 + sum(struct.unpack_from("<II", sample, at)), records + 1
    return people, records
