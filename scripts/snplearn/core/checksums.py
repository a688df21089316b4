"""Checksums that show damage and change. They are no defence against forgery."""

from collections.abc import Iterator
from pathlib import Path

from isal.isal_zlib import crc32

READ_WHOLE = 8 << 20  # bytes
SAMPLES, SAMPLE_BYTES = 32, 4096


def checksum(path: Path, start: int = 0, *, quick: bool = False) -> str:
    """The size and CRC-32 of a file from byte `start` on. `quick` only samples a large file."""
    size, crc = path.stat().st_size - start, 0
    for block in _blocks(path, start, size, quick and size > READ_WHOLE):
        crc = crc32(block, crc)
    return f"{size:012x}{crc:08x}"


def _blocks(path: Path, start: int, size: int, sampled: bool) -> Iterator[bytes]:
    with open(path, "rb") as file:
        file.seek(start)
        if not sampled:
            yield from iter(lambda: file.read(1 << 20), b"")
            return
        for sample in range(SAMPLES):
            file.seek(start + (size - SAMPLE_BYTES) * sample // (SAMPLES - 1))
            yield file.read(SAMPLE_BYTES)
