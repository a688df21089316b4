"""The study's LD, as dense blocks that are cut where it is weakest."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd

from snplearn.core.arrays import Array, Flags, Floats, Indices
from snplearn.core.parallel import parallel, spans
from snplearn.genotypes.linkage import unit_rows
from snplearn.genotypes.matrix import Genotypes

REACH = 2_000_000
LONGEST = 512  # variants in a block
SHORTEST_WINDOW = 96
CLEAR_CHI2 = 25  # a weaker correlation may be chance
STEPS = 32767


class LdBlocks(NamedTuple):
    starts: Indices  # each block's first variant, and then the count of variants
    offsets: Indices  # where each block starts in `values`
    values: Array  # each block's correlations row by row, in int16 steps

    @classmethod
    def of(
        cls, genotypes: Genotypes, variants: pd.DataFrame, basis: Floats, threads: int
    ) -> LdBlocks:
        """With the orthonormal `basis` regressed out. `variants` are in genome order."""

        def of_chromosome(rows: Indices) -> list[tuple[Indices, Array]]:
            return list(_windows(genotypes.take(rows), variants["pos"].to_numpy()[rows], basis))

        chromosomes = variants.groupby("chrom", sort=False).indices.values()
        windows = [
            each for own in parallel(of_chromosome, chromosomes, threads, "LD") for each in own
        ]
        sizes, values = map(np.concatenate, zip(*windows, strict=True))
        return cls(np.r_[0, sizes.cumsum()], np.r_[0, np.cumsum(sizes**2)], values)

    @property
    def block(self) -> Indices:
        """Each variant's."""
        return np.arange(len(self.starts) - 1).repeat(np.diff(self.starts))

    def shrink(self, share: float) -> None:
        """Move every correlation toward 0, in place."""
        for span in spans(len(self.values), 1 << 22):
            self.values[span] = np.rint(self.values[span] * np.float32(1 - share))
        block = self.block
        within = np.arange(len(block)) - self.starts[block]
        self.values[self.offsets[block] + within * (np.diff(self.starts)[block] + 1)] = STEPS

    def peaks(self, z: Floats) -> Floats:
        """Each block's largest chi-square."""
        return np.maximum.reduceat(z**2, self.starts[:-1])

    def map[Result](
        self, work: Callable[[Indices, Floats], Result], threads: int, among: Flags | bool = True
    ) -> list[Result]:
        """`work` on blocks of one size at a time: their (blocks, size) variants, and their matrices."""
        sizes = np.diff(self.starts)

        def on(blocks: Indices) -> Result:
            size = sizes[blocks[0]]
            r = self.values[self.offsets[blocks, None] + np.arange(size**2)] / STEPS
            return work(self.starts[blocks, None] + np.arange(size), r.reshape(-1, size, size))

        batches = [
            alike[span]
            for size in np.unique(sizes)
            for alike in [np.flatnonzero((sizes == size) & among)]
            for span in spans(len(alike), LONGEST**2 // size**2)
        ]
        return list(parallel(on, batches, threads))


def _windows(genotypes: Genotypes, pos: Indices, basis: Floats) -> Iterator[tuple[Indices, Array]]:
    """The sizes and values of a few blocks at a time."""
    start = 0
    while start < len(pos):
        near = np.searchsorted(pos, pos[start] + REACH) - start
        most = int(np.clip(3 * near, SHORTEST_WINDOW, LONGEST))
        window = slice(start, start + most + min(near, most // 2))
        rows = unit_rows(genotypes, window, basis)
        r = rows @ rows.T
        is_near = np.abs(pos[window, None] - pos[window]) <= REACH
        links = np.triu(r**2 * (is_near & (r**2 > CLEAR_CHI2 / rows.shape[1])), 1).astype(float)
        severed = np.cumsum(links.sum(axis=1) - links.sum(axis=0))[:most]  # by a cut after each
        ends = np.flatnonzero(severed < 1e-8) + 1
        if not len(ends):
            ends = np.array([most // 2 + severed[most // 2 :].argmin() + 1])
        sizes = np.diff(ends, prepend=0)
        block = np.arange(len(sizes)).repeat(sizes)
        r = r[: len(block), : len(block)].clip(-1, 1)
        np.fill_diagonal(r, 1)
        yield sizes, np.rint(STEPS * r[block[:, None] == block]).astype(np.int16)
        start += len(block)
