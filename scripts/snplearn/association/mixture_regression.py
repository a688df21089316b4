"""Variational Bayes for many small effects with a two-normal prior (Loh et al. 2015; Zhang et al. 2021)."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numba import njit

from snplearn.core.arrays import Array, Floats
from snplearn.core.parallel import Pool, spans
from snplearn.genotypes.matrix import Genotypes
from snplearn.stats.coding import centred, mean_dosage
from snplearn.stats.linear import orthonormal_basis

BLOCK = 64  # variants whose products with each other are kept
KEPT_IN_MEMORY = 1 << 30  # calls; a larger study is read again for each sweep
TOLERANCE = 1e-5
MOST_SWEEPS = 50
PROBES = 20
BLOCKS_PER_READ = 8


class Prior(NamedTuple):
    """An effect is wide with chance `p`. The narrow part holds the share `f2` of its variance."""

    p: float
    f2: float


class Block(NamedTuple):
    span: slice
    on_covariates: Array  # (variants, covariates)
    gram: Array  # of the standardised variants, with covariates regressed out


class MixtureRegression:
    """Status on standardised genotypes, both with the covariates regressed out.

    The genotypes are never adjusted in memory: their products with the covariates do that.
    """

    def __init__(
        self, genotypes: Genotypes, status: Floats, covariates: Floats, pool: Pool
    ) -> None:
        if (
            len(genotypes) * genotypes.sample_count * (4 if genotypes.reader.has_dosages else 1)
            <= KEPT_IN_MEMORY
        ):
            reads = pool.stream(genotypes.exact, spans(len(genotypes), BLOCK * BLOCKS_PER_READ))
            genotypes = Genotypes.in_memory(np.concatenate(list(reads)))
        self._genotypes, self._pool = genotypes, pool
        self._basis = orthonormal_basis(covariates).astype(np.float32)
        self.freedom = len(status) - self._basis.shape[1]
        residual = self._project(status.astype(np.float32))
        self._trait = residual / max(float(residual.std()), 1e-9)
        self.mean, self.scale = np.zeros((2, len(genotypes)), np.float32)
        self.marginal = np.zeros(
            len(genotypes)
        )  # each standardised variant's product with the trait
        self._blocks = list(pool.stream(self._prepare, spans(len(genotypes), BLOCK)))
        self.squares = np.concatenate([np.diag(block.gram) for block in self._blocks]).clip(0)

    def _project(self, values: Array) -> Array:
        left: Array = values - self._basis @ (self._basis.T @ values)
        return left

    def _prepare(self, span: slice) -> Block:
        values = self._genotypes.exact(span)
        self.mean[span] = mean_dosage(values)
        dosages = centred(values, self.mean[span])
        gram, on_covariates = dosages @ dosages.T, dosages @ self._basis
        spread = np.sqrt(np.diag(gram) / dosages.shape[1])
        self.scale[span] = scale = np.where(spread > 0, 1 / spread.clip(1e-6), 0)
        self.marginal[span] = scale * (dosages @ self._trait)
        gram = (gram - on_covariates @ on_covariates.T) * np.outer(scale, scale)
        return Block(span, on_covariates * scale[:, None], gram)

    def _dosages(self, span: slice) -> Array:
        return centred(self._genotypes.exact(span), self.mean[span])

    def heritability(self, shares: Floats, probes: Array) -> float:
        """By Haseman-Elston regression, given each variant's share. `probes` are (people, k) signs."""
        probes = self._project(probes.astype(np.float32))
        weights = (shares * self.scale**2).astype(np.float32)[:, None]

        def times_kinship(block: Block) -> Array:
            dosages = self._dosages(block.span)
            product: Array = (weights[block.span] * (dosages @ probes)).T @ dosages
            return product

        images = self._project(
            sum(self._pool.stream(times_kinship, self._blocks), np.zeros_like(probes.T)).T
        )
        diagonal = shares @ self.squares / self.freedom
        # Probing K less its diagonal has far less noise than probing K and subtracting.
        spread = np.square(images - diagonal * probes).sum() / probes.shape[1]
        excess = shares @ self.marginal**2 - diagonal * len(self._trait)
        return float(np.clip(excess / max(spread, 1e-9), 0.01, 0.8))

    def fit(
        self, expected: Floats, noise: float, priors: list[Prior], start: Floats | None = None
    ) -> Floats:
        """(variants, priors) effects. `expected` is each variant's heritability."""
        effects = np.zeros((len(expected), len(priors)), np.float32)
        residuals = np.tile(self._trait, (len(priors), 1))
        if start is not None:
            effects[:] = start
            residuals -= self.predict(self._genotypes, effects).T
        live, last = np.arange(len(priors)), np.full(len(priors), np.inf)
        for _ in range(MOST_SWEEPS):
            moving, left = (
                np.ascontiguousarray(effects[:, live]),
                self._project(residuals[live].T).T.copy(),
            )
            self._sweep(moving, left, expected, noise, np.array(priors)[live])
            effects[:, live], residuals[live] = moving, left
            error = np.square(self._project(left.T), dtype=float).mean(axis=0)
            moved = np.abs(error - last) >= TOLERANCE
            live, last = live[moved], error[moved]
            if not len(live):
                break
        return effects

    def _sweep(
        self, effects: Array, residuals: Array, expected: Floats, noise: float, priors: Floats
    ) -> None:
        along_covariates = np.zeros((self._basis.shape[1], len(priors)), np.float32)
        for block, dosages in self._stream():
            scale = self.scale[block.span, None]
            products = scale * (dosages @ residuals.T) - block.on_covariates @ along_covariates
            change = update_block(
                products, block.gram, effects[block.span], expected[block.span], noise, priors
            )
            residuals -= (scale * change).T @ dosages
            along_covariates -= block.on_covariates.T @ change

    def _stream(self) -> Iterator[tuple[Block, Array]]:
        """Reading runs ahead on other threads. Centring does not, so that it stays in the cache."""
        runs = spans(len(self._blocks), BLOCKS_PER_READ)
        reads = self._pool.stream(
            lambda run: [self._genotypes.exact(b.span) for b in self._blocks[run]], runs
        )
        for run, read in zip(runs, reads, strict=True):
            for block, values in zip(self._blocks[run], read, strict=True):
                yield block, centred(values, self.mean[block.span])

    def predict(self, genotypes: Genotypes, effects: Array) -> Floats:
        """(people, priors), for anyone."""

        def part(span: slice) -> Array:
            product: Array = centred(genotypes.exact(span), self.mean[span]).T @ (
                effects[span] * self.scale[span, None]
            )
            return product

        parts = self._pool.stream(part, spans(len(genotypes), BLOCK * BLOCKS_PER_READ))
        return sum(parts, np.zeros((genotypes.sample_count, effects.shape[1])))


@njit(cache=True, nogil=True, fastmath=True)
def update_block(
    products: Array, gram: Array, effects: Array, expected: Floats, noise: float, priors: Floats
) -> Array:
    """Set each effect in turn to its posterior mean, in place. Returns the changes."""
    change, pending = np.zeros_like(effects), np.ascontiguousarray(products.T)
    for prior in range(len(priors)):
        p, f2 = priors[prior, 0], priors[prior, 1]
        for variant in range(len(gram)):
            squares = max(gram[variant, variant], 0.0)
            total = pending[prior, variant] + squares * effects[variant, prior]
            wide, narrow = (1 - f2) * expected[variant] / p, f2 * expected[variant] / (1 - p)
            s_wide, s_narrow = noise / (squares + noise / wide), noise / (squares + noise / narrow)
            odds_narrow = (1 - p) / p * math.sqrt(s_narrow * wide / (narrow * s_wide))
            odds_narrow *= math.exp((total / noise) ** 2 * (s_narrow - s_wide) / 2)
            mean = total / noise * (s_wide + odds_narrow * s_narrow) / (1 + odds_narrow)
            step = change[variant, prior] = np.float32(mean - effects[variant, prior])
            effects[variant, prior] += step
            for other in range(len(gram)):
                pending[prior, other] -= gram[variant, other] * step
    return change
