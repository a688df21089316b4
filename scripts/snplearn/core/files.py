"""Opening the files that users bring, whatever their compression and encoding."""

import io
from collections.abc import Iterator
from compression import zstd
from contextlib import contextmanager
from gzip import BadGzipFile
from pathlib import Path
from typing import IO, Any

from isal import igzip, isal_zlib

from snplearn.core.errors import InputError

GZIP_MAGIC = b"\x1f\x8b"
_ZSTD_MAGIC = b"\x28\xb5\x2f\xfd"
_IsalError: Any = isal_zlib.error
_ENCODINGS = ["utf_8", "utf_16", "cp1252"]  # those that Excel saves


def unpacked(file: Any) -> Any:
    """The content decides whether a file is compressed, not the name."""
    start = file.peek(len(_ZSTD_MAGIC))
    if start.startswith(_ZSTD_MAGIC):
        return zstd.ZstdFile(file)
    return igzip.IGzipFile(fileobj=file) if start.startswith(GZIP_MAGIC) else file


@contextmanager
def open_bytes(path: Path) -> Iterator[IO[bytes]]:
    with open(path, "rb") as file, reporting_damage(path):
        yield unpacked(file)


@contextmanager
def reporting_damage(path: Path, file: IO[Any] | None = None) -> Iterator[None]:
    """Turn a decompression failure into a message for the user."""
    try:
        yield
    except (EOFError, BadGzipFile, _IsalError, zstd.ZstdError) as error:
        place = f" before byte {file.tell():,}" if file else ""
        raise InputError(
            f"{path} is truncated or damaged{place} ({error}). Copy or make the file again."
        ) from error


def encoding_of(path: Path) -> str:
    """A table need not fit in memory, so its first part that is not ASCII stands for it."""
    from charset_normalizer import from_bytes

    with open_bytes(path) as file:
        parts = iter(lambda: b"".join(file.readlines(1 << 16)), b"")
        sample = next((part for part in parts if not part.isascii()), b"")
    whole = sample + b"\n" * (len(sample) % 2)  # UTF-16 has two bytes to a line end
    found = from_bytes(whole, cp_isolation=_ENCODINGS, threshold=10, preemptive_behaviour=False)
    # Its best guess can take UTF-8 for Windows-1252, which any bytes fit.
    return min((each.encoding for each in found), key=_ENCODINGS.index, default="utf_8")


@contextmanager
def open_text(path: Path, encoding: str) -> Iterator[IO[str]]:
    try:
        with open_bytes(path) as file:
            yield io.TextIOWrapper(file, encoding.replace("utf_8", "utf_8_sig"))
    except UnicodeError as error:
        raise InputError(
            f"{path} is not text in UTF-8, UTF-16 or Windows-1252. Save it as UTF-8 (in Excel, CSV UTF-8)."
        ) from error


def read_text(path: str | Path) -> str:
    with open_text(Path(path), encoding_of(Path(path))) as file:
        return file.read()
