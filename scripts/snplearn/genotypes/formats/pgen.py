"""pgenlib behind a safe front: any sample order, several files, threads and checked writes."""

import os
import struct
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import pgenlib

from snplearn.core.arrays import MISSING, Array, Indices
from snplearn.core.errors import InputError

BLOCK_VARIANTS = 1 << 16  # that share one part of a file's index
HEADER = struct.Struct("<3sIIB")  # magic and mode, variants, samples and the format of the index
FIXED_WIDTH, VARIABLE_WIDTH = b"\x6c\x1b\x02", b"\x6c\x1b\x10"
REF_IS_KNOWN, WIDE_TYPES = 0x40, 4  # bits of that format; only wide types can tell of dosages


@dataclass
class PgenFile:
    """Reads the given `columns`, in their order, from a .pgen or .bed. Threads may share it.

    Column -1 is a person whom the file lacks, and who has no calls.
    """

    path: Path
    samples: int
    variants: int
    columns: Indices
    has_dosages: bool = False
    allele_offsets: Indices | None = None

    def __post_init__(self) -> None:
        self._lacking = np.flatnonzero(self.columns < 0)
        self._subset, order = np.unique(self.columns.clip(0), return_inverse=True)
        self._order = None if np.array_equal(self._subset, self.columns) else order
        self.close()

    def read_exact(self, rows: Indices, allele: int = 1) -> Array:
        """(rows, columns) as stored: int8 calls or float32 dosages, with MISSING for missing."""
        reader = self._reader()
        values: Array = np.empty((len(rows), len(self._subset)), _dtype(self.has_dosages))
        read = reader.read_dosages_list if self.has_dosages else reader.read_list
        try:
            read(rows.astype(np.uint32), values, allele_idx=allele)
        except RuntimeError as error:
            raise InputError(
                f"{self.path} is truncated or damaged within variants {rows.min() + 1:,} to "
                f"{rows.max() + 1:,} ({error}). Copy or make the file again."
            ) from error
        if self._order is not None:
            values = values.take(self._order, axis=1)
            values[:, self._lacking] = MISSING
        return values

    def close(self) -> None:
        """Release the file. The next read opens it again."""
        self._local = threading.local()

    def _reader(self) -> Any:
        local = self._local
        if not hasattr(local, "reader"):
            try:
                offsets = self.allele_offsets
                local.reader = pgenlib.PgenReader(
                    os.fsencode(self.path),
                    raw_sample_ct=self.samples,
                    sample_subset=self._subset.astype(np.uint32),
                    allele_idx_offsets=None if offsets is None else offsets.astype(np.uintp),
                )
            except RuntimeError as error:
                reason = error.args[0]
                reason = reason.decode(errors="replace") if isinstance(reason, bytes) else reason
                raise InputError(
                    f"{self.path} cannot be read: {reason.strip()} "
                    "Check that it is whole and belongs with its variant and sample files."
                ) from error
        return local.reader


class PgenChain:
    """Files with the same samples, read as one. Rows are numbered through the files."""

    _MOST_OPEN = 32

    def __init__(self, files: Sequence[PgenFile]) -> None:
        self._files = files
        self._starts = np.cumsum([0] + [file.variants for file in files])
        self.shape = (int(self._starts[-1]), len(files[0].columns))
        self.has_dosages = any(file.has_dosages for file in files)

    def for_people(self, people: Indices) -> PgenChain:
        return PgenChain([replace(file, columns=file.columns[people]) for file in self._files])

    def read_exact(self, rows: Indices) -> Array:
        owner = np.searchsorted(self._starts, rows, side="right") - 1
        owners = np.unique(owner)
        if len(owners) == 1:
            return self._read_from(owners[0], rows).astype(_dtype(self.has_dosages), copy=False)
        values: Array = np.empty((len(rows), self.shape[1]), _dtype(self.has_dosages))
        for index in owners:
            values[owner == index] = self._read_from(index, rows[owner == index])
        return values

    def _read_from(self, index: int, rows: Indices) -> Array:
        values = self._files[index].read_exact(rows - self._starts[index])
        if len(self._files) > self._MOST_OPEN:
            self._files[index - self._MOST_OPEN].close()
        return values


def _dtype(dosages: bool) -> type:
    return np.float32 if dosages else np.int8


class PgenWriter:
    """Writes exactly `variants` rows of calls or dosages, with MISSING for missing."""

    def __init__(self, path: Path, samples: int, variants: int, dosages: bool) -> None:
        self._path, self._samples, self.room = path, samples, variants
        with self._reporting_failure():
            self._writer = pgenlib.PgenWriter(
                os.fsencode(path), samples, variants, nonref_flags=False, dosage_present=dosages
            )

    def append(self, values: Array) -> None:
        """The file is closed with its last row."""
        # pgenlib checks none of these. It would overrun its buffers, or store another call.
        if values.shape[1] != self._samples or len(values) > self.room:
            raise ValueError(f"no room for a block of shape {values.shape}")
        if values.max(initial=0) > 2:
            raise ValueError("a genotype is above 2")
        is_calls = values.dtype == np.int8
        append = (
            self._writer.append_biallelic_batch if is_calls else self._writer.append_dosages_batch
        )
        with self._reporting_failure():
            append(np.ascontiguousarray(values))
            self.room -= len(values)
            if not self.room:
                self._writer.close()

    def abandon(self) -> None:
        """Let go of an unfinished file. pgenlib objects to that, and would later do so on the terminal."""
        if self.room:
            with suppress(RuntimeError):
                self._writer.close()

    @contextmanager
    def _reporting_failure(self) -> Iterator[None]:
        try:
            yield
        except RuntimeError as error:
            raise OSError(f"{self._path} cannot be written ({error}). Is the disk full?") from error
