"""Standardised genotypes with the covariates regressed out, as a matrix to multiply by."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from snplearn.core.arrays import Array, Floats
from snplearn.core.parallel import Pool, spans
from snplearn.core.scratch import Scratch
from snplearn.core.simd import LANES
from snplearn.genotypes.matrix import Genotypes
from snplearn.stats.byte_products import Bytes, add_scores, as_bytes, in_lanes, products
from snplearn.stats.coding import centred, mean_dosage
from snplearn.stats.linear import orthonormal_basis

BLOCK = 32  # variants whose products with each other are kept
RUN = 512  # variants that are read at a time


class Run(NamedTuple):
    """Consecutive variants. Blank ones fill the last block."""

    span: slice
    mean: Array
    scale: Array
    on_covariates: Array  # (variants, covariates)
    grams: Array  # (blocks, BLOCK, BLOCK)

    def padded(self, values: Array) -> Array:
        """This run's rows of the (variants, up to LANES) `values`, as the kernels take them."""
        return in_lanes(values[self.span], len(self.mean))


class Standardised:
    """The genotypes are never adjusted in memory: their products with the covariates do that."""

    def __init__(self, genotypes: Genotypes, covariates: Floats, pool: Pool) -> None:
        self._genotypes, self.pool = genotypes, pool
        self.basis = orthonormal_basis(covariates).astype(np.float32)
        self.freedom = len(self.basis) - self.basis.shape[1]
        self._per_byte = 1 if genotypes.reader.has_dosages else 4
        self._codes = Scratch(
            BLOCK * -(-len(genotypes) // BLOCK) // self._per_byte, genotypes.sample_count
        )
        self._runs = list(pool.stream(self._prepare, spans(len(genotypes), RUN)))
        self.mean, self.scale, self.squares = (
            np.concatenate(parts)[: len(genotypes)]
            for parts in zip(
                *((r.mean, r.scale, r.grams.diagonal(0, 1, 2).ravel().clip(0)) for r in self._runs),
                strict=True,
            )
        )

    def __len__(self) -> int:
        return len(self._genotypes)

    def _prepare(self, span: slice) -> Run:
        values = self._genotypes.exact(span)
        if len(values) % BLOCK:
            values = np.pad(values, ((0, -len(values) % BLOCK), (0, 0)))
        mean, coded = mean_dosage(values), as_bytes(values)
        self._codes.write(coded.codes, span.start // self._per_byte)
        self._meaning = coded.meaning
        blocks = (centred(values[block], mean[block]) for block in spans(len(values), BLOCK))
        grams = np.array([block @ block.T for block in blocks])
        spread = np.sqrt(grams.diagonal(0, 1, 2) / values.shape[1])
        scale = np.where(spread > 0, 1 / spread.clip(1e-6), 0)
        on_covariates = _times(coded, mean, self.basis)
        by_block = on_covariates.reshape(*scale.shape, -1)
        grams = (grams - by_block @ by_block.mT) * scale[:, None] * scale[..., None]
        return Run(span, mean, scale.ravel(), on_covariates * scale.reshape(-1, 1), grams)

    def runs(self) -> Iterator[tuple[Run, Bytes]]:
        for run in self._runs:
            start = run.span.start // self._per_byte
            yield (
                run,
                Bytes(
                    self._codes.rows(start, start + len(run.mean) // self._per_byte), self._meaning
                ),
            )

    def project(self, columns: Array) -> Array:
        """What the covariates leave of (people, k) columns."""
        columns = columns.astype(np.float32, copy=False)
        left: Array = columns - self.basis @ (self.basis.T @ columns)
        return left

    def times(self, columns: Array) -> Array:
        """(variants, k): each variant's products with (people, k) columns."""
        columns = self.project(columns)
        parts = self.pool.stream(lambda each: _times(each[1], each[0].mean, columns), self.runs())
        return np.concatenate(list(parts))[: len(self)] * self.scale[:, None]

    def scores(self, effects: Array) -> Array:
        """(people, k): what (variants, k) effects give each person."""

        def part(each: tuple[Run, Bytes]) -> list[Array]:
            run, coded = each
            sums = [in_lanes(np.zeros((0, 0)), len(self.basis)) for _ in groups]
            for group, total in zip(groups, sums, strict=True):
                add_scores(*coded, run.mean, run.padded(scaled[:, group]), total)
            return sums

        scaled, groups = effects * self.scale[:, None], spans(effects.shape[1], LANES)
        total = np.zeros((len(groups), len(self.basis), LANES), np.float32)
        for sums in self.pool.stream(part, self.runs()):
            for own, more in zip(total, sums, strict=True):
                own += more
        return self.project(np.hstack(list(total))[:, : effects.shape[1]])


def _times(coded: Bytes, mean: Array, columns: Array) -> Array:
    groups = spans(columns.shape[1], LANES)
    parts = [products(*coded, mean, in_lanes(columns[:, each], len(columns))) for each in groups]
    return np.hstack(parts)[:, : columns.shape[1]]
