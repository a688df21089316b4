"""A plain or compressed file as a stream of blocks of whole lines."""

import io
import struct
from collections.abc import Iterable, Iterator
from gzip import BadGzipFile
from pathlib import Path
from typing import IO

from isal import igzip

from snplearn.core.errors import InputError
from snplearn.core.files import GZIP_MAGIC, reporting_damage, unpacked
from snplearn.core.parallel import Pool, progress

MAX_LINE_BYTES = 1 << 30

_BGZF_SUBFIELD = b"BC\x02\x00"
_BGZF_HEADER = struct.Struct("<16xH")
_BGZF_END = bytes.fromhex("1f8b08040000000000ff0600424302001b0003000000000000000000")


def require_bgzip_end(path: Path) -> None:
    """Bgzip cuts between lines, so only its end marker shows that a file is whole."""
    if not _is_bgzip(_first_bytes(path)):
        return
    size = path.stat().st_size
    with open(path, "rb") as file:
        file.seek(max(size - len(_BGZF_END), 0))
        if file.read() != _BGZF_END:
            raise InputError(
                f"{path} is truncated: it stops at byte {size:,} without bgzip's end marker. "
                "Copy or make the file again."
            )


def read_blocks(path: Path, size: int, pool: Pool) -> Iterator[bytes]:
    """Yield the uncompressed content in blocks of about `size` bytes."""
    start = _first_bytes(path)
    with (
        open(path, "rb", buffering=1 << 20) as file,
        reporting_damage(path, file),
        progress(path.name, total=path.stat().st_size, unit="B", unit_scale=True) as bar,
    ):
        if _is_bgzip(start):
            blocks = pool.stream(_inflate, _bgzip_runs(file, size))
        else:
            content = unpacked(file)
            blocks = iter(lambda: content.read(size), b"")
        for block in blocks:
            bar.update(file.tell() - bar.n)
            yield block


def whole_lines(path: Path, blocks: Iterable[bytes], skip: int) -> Iterator[memoryview]:
    """Drop the first `skip` bytes and recut the rest at line ends, copying only broken lines.

    Only the last piece can lack a final line end.
    """
    broken = bytearray()
    for block in blocks:
        start, skip = min(skip, len(block)), max(skip - len(block), 0)
        view = memoryview(block)
        first, last = block.find(b"\n", start) + 1, block.rfind(b"\n", start) + 1
        if first:
            yield memoryview(bytes(broken + view[start:first]))
            if first < last:
                yield view[first:last]
            broken.clear()
        broken += view[max(start, last) :]
        if len(broken) > MAX_LINE_BYTES:
            raise InputError(f"{path} has a line over the limit of 1 GiB. Is it a VCF?")
    if broken:
        yield memoryview(bytes(broken))


def _first_bytes(path: Path) -> bytes:
    with open(path, "rb") as file:
        return file.read(_BGZF_HEADER.size)


def _is_bgzip(start: bytes) -> bool:
    return start.startswith(GZIP_MAGIC) and start[12:16] == _BGZF_SUBFIELD


def _bgzip_runs(file: IO[bytes], size: int) -> Iterator[tuple[bytes, int]]:
    """Yield runs of bgzip members, which inflate independently, with their inflated sizes."""
    members: list[bytes] = []
    inflated = 0
    while header := file.read(_BGZF_HEADER.size):
        if len(header) < _BGZF_HEADER.size or header[12:16] != _BGZF_SUBFIELD:
            raise BadGzipFile("not a bgzip block")
        rest = file.read(max(_BGZF_HEADER.unpack(header)[0] + 1 - len(header), 0))
        member_size = int.from_bytes(rest[-4:], "little")
        if member_size > 1 << 16:
            raise BadGzipFile("a bgzip block of the wrong size")
        members += (header, rest)
        inflated += member_size
        if inflated >= size:
            yield b"".join(members), inflated
            members, inflated = [], 0
    yield b"".join(members), inflated


def _inflate(run: tuple[bytes, int]) -> bytes:
    compressed, size = run
    # One call inflates the run without the GIL. The extra byte makes it verify the last CRC.
    text = igzip.IGzipFile(fileobj=io.BytesIO(compressed)).read(size + 1)
    if len(text) != size:
        raise BadGzipFile("a bgzip block of the wrong size")
    return text
