"""Genotypes as bytes, for a method that multiplies by them many times."""

import math
from collections.abc import Callable

import numpy as np

from snplearn.core.arrays import Array
from snplearn.core.parallel import Pool, spans
from snplearn.core.scratch import Scratch, has_room_for
from snplearn.core.simd import LANES
from snplearn.genotypes.matrix import Genotypes
from snplearn.stats.byte_products import Bytes, add_scores, as_bytes, in_lanes, lanes, products
from snplearn.stats.coding import mean_dosage

BLOCK = 32  # variants; blank ones fill the last block
RUN = 512  # variants that are read at a time


class Packed:
    """Centred on each variant's mean. `inspect` sees each run's span, values and mean as they are read."""

    def __init__(
        self,
        genotypes: Genotypes,
        pool: Pool,
        inspect: Callable[[slice, Array, Array], None] | None = None,
    ) -> None:
        self._genotypes, self._pool = genotypes, pool
        self._per_byte = 1 if genotypes.reader.has_dosages else 4
        self.mean = np.zeros(BLOCK * -(-len(genotypes) // BLOCK), np.float32)
        self.runs = spans(len(self.mean), RUN)
        shape = len(self.mean) // self._per_byte, genotypes.sample_count
        self._codes = Scratch(*shape) if has_room_for(math.prod(shape)) else None

        def pack(run: slice) -> Array:
            values = self._read(run)
            self.mean[run], coded = mean_dosage(values), as_bytes(values)
            if self._codes:
                self._codes.write(coded.codes, run.start // self._per_byte)
            if inspect:
                inspect(run, values, self.mean[run])
            return coded.meaning

        *_, self._meaning = pool.stream(pack, self.runs)

    def _read(self, run: slice) -> Array:
        values = self._genotypes.exact(run)
        blank = run.stop - run.start - len(values)
        return np.pad(values, ((0, blank), (0, 0))) if blank else values

    def bytes_of(self, run: slice) -> Bytes:
        """With no room to keep them, they are read from the store each time."""
        if not self._codes:
            return as_bytes(self._read(run))
        return Bytes(
            self._codes.rows(run.start // self._per_byte, run.stop // self._per_byte), self._meaning
        )

    def times(self, columns: Array) -> Array:
        """(variants, k): each variant's products with (people, k) columns."""
        groups = [
            in_lanes(columns[:, each], len(columns)) for each in spans(columns.shape[1], LANES)
        ]

        def part(run: slice) -> Array:
            coded = self.bytes_of(run)
            return np.hstack([products(*coded, self.mean[run], each) for each in groups])

        return np.concatenate(list(self._pool.stream(part, self.runs)))[
            : len(self._genotypes), : columns.shape[1]
        ]

    def scores(self, effects: Array) -> Array:
        """(people, k): what (variants, k) effects give each person."""
        groups, people = spans(effects.shape[1], LANES), self._genotypes.sample_count

        def part(run: slice) -> list[Array]:
            coded, mean, sums = self.bytes_of(run), self.mean[run], [lanes(people) for _ in groups]
            for group, total in zip(groups, sums, strict=True):
                add_scores(*coded, mean, in_lanes(effects[run, group], len(mean)), total)
            return sums

        total = np.zeros((len(groups), people, LANES), np.float32)
        for sums in self._pool.stream(part, self.runs):
            for own, more in zip(total, sums, strict=True):
                own += more
        return np.hstack(list(total))[:, : effects.shape[1]]
