"""Standardised genotypes with the covariates regressed out, as a matrix to multiply by."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from snplearn.core.arrays import Array, Floats
from snplearn.core.parallel import Pool, spans
from snplearn.genotypes.matrix import Genotypes
from snplearn.genotypes.packed import BLOCK, Packed
from snplearn.stats.byte_products import Bytes
from snplearn.stats.coding import centred
from snplearn.stats.linear import orthonormal_basis


class Run(NamedTuple):
    """Consecutive variants, with any blank ones."""

    span: slice
    mean: Array
    scale: Array
    on_covariates: Array  # (variants, covariates)
    grams: Array  # (blocks, BLOCK, BLOCK): the products of a block's variants with each other


class Standardised:
    """The genotypes are never adjusted in memory: their products with the covariates do that."""

    def __init__(self, genotypes: Genotypes, covariates: Floats, pool: Pool) -> None:
        self.pool, count = pool, len(genotypes)
        self.basis = orthonormal_basis(covariates).astype(np.float32)
        self.freedom = len(self.basis) - self.basis.shape[1]
        grams = np.zeros((-(-count // BLOCK), BLOCK, BLOCK), np.float32)

        def multiply(run: slice, values: Array, mean: Array) -> None:
            for block in spans(len(values), BLOCK):
                own = centred(values[block], mean[block])
                grams[(run.start + block.start) // BLOCK] = own @ own.T

        self._packed = Packed(genotypes, pool, multiply)
        spread = np.sqrt(grams.diagonal(0, 1, 2) / genotypes.sample_count)
        scale = np.where(spread > 0, 1 / spread.clip(1e-6), 0)
        along = np.pad(self._packed.times(self.basis), ((0, scale.size - count), (0, 0)))
        by_block = along.reshape(*scale.shape, -1)
        self._grams = (grams - by_block @ by_block.mT) * scale[:, None] * scale[..., None]
        self._scale, self._on_covariates = scale.ravel(), along * scale.reshape(-1, 1)
        self.mean, self.scale = self._packed.mean[:count], self._scale[:count]
        self.squares = self._grams.diagonal(0, 1, 2).ravel().clip(0)[:count]

    def __len__(self) -> int:
        return len(self.mean)

    def runs(self) -> Iterator[tuple[Run, Bytes]]:
        for run in self._packed.runs:
            own = self._packed.mean[run], self._scale[run], self._on_covariates[run]
            grams = self._grams[run.start // BLOCK : run.stop // BLOCK]
            yield (
                Run(slice(run.start, min(run.stop, len(self))), *own, grams),
                self._packed.bytes_of(run),
            )

    def project(self, columns: Array) -> Array:
        """What the covariates leave of (people, k) columns."""
        columns = columns.astype(np.float32, copy=False)
        left: Array = columns - self.basis @ (self.basis.T @ columns)
        return left

    def times(self, columns: Array) -> Array:
        """(variants, k): each variant's products with (people, k) columns."""
        return self._packed.times(self.project(columns)) * self.scale[:, None]

    def scores(self, effects: Array) -> Array:
        """(people, k): what (variants, k) effects give each person."""
        return self.project(self._packed.scores(effects * self.scale[:, None]))
