"""Packed calls that are read many times, and may be too large to hold."""

import math
import os
import shutil
import weakref
from tempfile import TemporaryFile

import numpy as np

from snplearn.core.arrays import Array

KEPT_IN_MEMORY = 1 << 30  # bytes


def has_room_for(size: int) -> bool:
    """Other splits may want as much at the same time."""
    return size <= KEPT_IN_MEMORY or size <= shutil.disk_usage(".").free / 8


class Scratch:
    """A uint8 array by rows. A large one lies in a nameless file of the working folder.

    Threads may share it. It is not mapped, as a full disk would then crash the job.
    """

    def __init__(self, *shape: int) -> None:
        self.shape, self._row_bytes = shape, math.prod(shape[1:])
        self._held = (
            np.empty(math.prod(shape), np.uint8) if math.prod(shape) <= KEPT_IN_MEMORY else None
        )
        if self._held is None:
            self._file = TemporaryFile(dir=".")  # noqa: SIM115
            weakref.finalize(self, self._file.close)

    def __len__(self) -> int:
        return self.shape[0]

    def write(self, values: Array, *place: int) -> None:
        """Contiguous `values`, from a place on the first axes."""
        start = int(np.ravel_multi_index(place + (0,) * (len(self.shape) - len(place)), self.shape))
        left = values.reshape(-1)
        if self._held is not None:
            self._held[start : start + len(left)] = left
            return
        while len(left):
            written = os.pwrite(self._file.fileno(), left.data, start)
            left, start = left[written:], start + written

    def rows(self, start: int, stop: int) -> Array:
        first, last = start * self._row_bytes, stop * self._row_bytes
        if self._held is not None:
            return self._held[first:last].reshape(-1, *self.shape[1:])
        values = np.empty((stop - start, *self.shape[1:]), np.uint8)
        os.preadv(self._file.fileno(), [values.reshape(-1).data], first)
        return values

    def __getitem__(self, row: int) -> Array:
        own: Array = self.rows(row, row + 1)[0]
        return own
