"""Write a PGEN whose number of variants is not known in advance, which pgenlib cannot do.

Rows go into files of one PGEN block each. The format makes blocks self-contained, so they are
joined under one new header without being decoded.
"""

from pathlib import Path

import numpy as np

from snplearn.core.arrays import Array, Indices
from snplearn.genotypes.formats.pgen import (
    BLOCK_VARIANTS,
    HEADER,
    WIDE_TYPES,
    PgenChain,
    PgenFile,
    PgenWriter,
)


class Spool:
    def __init__(self, folder: Path, samples: int, dosages: bool) -> None:
        self.folder, self._samples, self.dosages = folder, samples, dosages
        self._paths: list[Path] = []
        self._writer = self._next_file()
        self._rows = 0

    def __enter__(self) -> Spool:
        return self

    def __exit__(self, *_: object) -> None:
        self._writer.abandon()

    def append(self, values: Array) -> None:
        self._rows += len(values)
        while len(values):
            if not self._writer.room:
                self._writer = self._next_file()
            taken = values[: self._writer.room]
            self._writer.append(taken)
            values = values[len(taken) :]

    def finish(self) -> PgenChain:
        """Fill up the last block, and open the rows for reading."""
        blank = np.zeros((64, self._samples), np.int8)
        while self._writer.room:
            self._writer.append(blank[: self._writer.room])
        layout = (self._samples, BLOCK_VARIANTS, np.arange(self._samples), self.dosages)
        return PgenChain([PgenFile(path, *layout) for path in self._paths])

    def join(self, rows: Indices, target: Path) -> bool:
        """After `finish`, write the `rows` to one file, if they are all that were appended."""
        if len(rows) < self._rows:
            return False
        counts = np.diff(np.r_[0 : self._rows : BLOCK_VARIANTS, self._rows])
        indexes, starts, sizes = zip(
            *map(_block_index, self._paths, counts, strict=True), strict=True
        )
        with open(self._paths[0], "rb") as first:
            magic, _, samples, record_format = HEADER.unpack(first.read(HEADER.size))
        header = HEADER.pack(magic, self._rows, samples, record_format)
        records_start = len(header) + 8 * len(counts) + sum(map(len, indexes))
        offsets = records_start + np.cumsum([0, *sizes[:-1]])
        with open(target, "wb") as file:
            file.write(header + offsets.astype("<u8").tobytes() + b"".join(indexes))
            for path, start, size in zip(self._paths, starts, sizes, strict=True):
                file.write(np.memmap(path, mode="r")[start : start + size].data)
                path.unlink()
        return True

    def _next_file(self) -> PgenWriter:
        self._paths.append(self.folder / f"{len(self._paths)}.pgen")
        return PgenWriter(self._paths[-1], self._samples, BLOCK_VARIANTS, self.dosages)


def _block_index(path: Path, count: int) -> tuple[bytes, int, int]:
    """The types and lengths of a file's first `count` records, their start and their size."""
    with open(path, "rb") as file:
        record_format = HEADER.unpack(file.read(HEADER.size))[-1]
        start = int.from_bytes(file.read(8), "little")
        type_bits, length_bytes = 8 if record_format & WIDE_TYPES else 4, (record_format & 3) + 1
        types = bytearray(
            file.read(BLOCK_VARIANTS * type_bits // 8)[: (count * type_bits + 7) // 8]
        )
        lengths = file.read(count * length_bytes)
    if count * type_bits % 8:
        types[-1] &= 0x0F
    digits = (
        np.frombuffer(lengths, np.uint8).reshape(count, length_bytes).sum(axis=0, dtype=np.int64)
    )
    return bytes(types) + lengths, start, int(digits @ 256 ** np.arange(length_bytes))
