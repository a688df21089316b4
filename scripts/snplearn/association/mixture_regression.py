"""Variational Bayes for many small effects with a two-normal prior (Loh et al. 2015; Zhang et al. 2021)."""

import math
from functools import partial
from typing import NamedTuple

import numpy as np
from numba import njit

from snplearn.association.standardised import Run, Standardised
from snplearn.core.arrays import Array, Flags, Floats, Indices
from snplearn.core.parallel import spans
from snplearn.core.simd import LANES
from snplearn.genotypes.matrix import Genotypes
from snplearn.genotypes.packed import BLOCK, RUN
from snplearn.stats.byte_products import Bytes, add_scores, in_lanes, lanes, products
from snplearn.stats.coding import centred

TOLERANCE = 1e-5
MOST_SWEEPS = 50
ROUNDS = 2  # within a block, where LD slows a fit most and a round costs no pass over the people
GENOME_WIDE_CHI2 = 29.72  # p = 5e-8
LARGE_EFFECT = 0.01  # of heritability; without it APOE is shrunk like any other variant
HERITABILITY_RANGE = (0.01, 0.8)


class Prior(NamedTuple):
    """An effect is wide with chance `p`. The narrow part holds the share `f2` of its variance."""

    p: float
    f2: float


class Solution(NamedTuple):
    effects: Array  # (variants, fits)
    residuals: Array  # (people, fits)


class MixtureRegression:
    """A trait of variance 1 on standardised genotypes, both with the covariates regressed out."""

    def __init__(self, matrix: Standardised, values: Floats) -> None:
        self.matrix = matrix
        residual = matrix.project(values)
        self.trait: Array = residual / max(float(residual.std()), 1e-9)

    def variances(
        self, shares: Floats, heritability: float, marginal: Floats
    ) -> tuple[Floats, float]:
        """Each variant's expected heritability, and the variance of the noise.

        `marginal` is each variant's product with the trait.
        """
        heritability = float(np.clip(heritability, *HERITABILITY_RANGE))
        return np.maximum(heritability * shares, LARGE_EFFECT * self.is_large(marginal))[
            :, None
        ], 1 - heritability

    def is_large(self, marginal: Floats) -> Flags:
        large: Flags = marginal**2 > GENOME_WIDE_CHI2 * self.matrix.squares.clip(1e-3)
        return large

    def fit(
        self,
        expected: Floats,
        noise: float,
        priors: list[Prior],
        start: Floats | None = None,
        *,
        added: Array | float = 0.0,
        tolerance: float = TOLERANCE,
        sweeps: int = MOST_SWEEPS,
    ) -> Solution:
        """One fit per prior, all in the same sweeps.

        `expected` is (variants, 1 or fits) heritabilities, with 0 for a variant that a fit leaves
        out. `added` changes each fit's trait.
        """
        effects = np.zeros((len(self.matrix), len(priors)), np.float32)
        residuals = self.matrix.project(np.tile(self.trait[:, None], len(priors)) + added)
        if start is not None:
            effects[:] = start
            residuals -= self.matrix.scores(effects)
        solution, expected = Solution(effects, residuals), np.broadcast_to(expected, effects.shape)
        live, last = np.arange(len(priors)), np.full(len(priors), np.inf)
        for _ in range(sweeps):
            groups: list[Indices] = np.array_split(live, math.ceil(len(live) / LANES))
            self._sweep(solution, groups, expected, noise, np.array(priors))
            error = np.square(residuals[:, live], dtype=float).mean(axis=0)
            moved = np.abs(error - last) >= tolerance
            live, last = live[moved], error[moved]
            if not len(live):
                break
        return solution

    def _sweep(
        self,
        solution: Solution,
        groups: list[Indices],
        expected: Floats,
        noise: float,
        priors: Floats,
    ) -> None:
        effects, residuals = solution
        people, terms = self.matrix.basis.shape
        left = [in_lanes(residuals[:, fits], people) for fits in groups]
        along_covariates = [lanes(terms) for _ in groups]

        def advance(run: Run, coded: Bytes, group: int) -> None:
            fits = groups[group]
            own, variances = (
                in_lanes(each[run.span, fits], len(run.mean)) for each in (effects, expected)
            )
            state = own, left[group], along_covariates[group]
            _sweep_run(*coded, *run[1:], *state, variances, noise, priors[fits])
            effects[run.span, fits] = own[: run.span.stop - run.span.start, : len(fits)]

        for run, coded in self.matrix.runs():
            list(self.matrix.pool.map(partial(advance, run, coded), range(len(groups))))
        for fits, columns in zip(groups, left, strict=True):
            residuals[:, fits] = self.matrix.project(columns[:, : len(fits)])

    def predict(self, genotypes: Genotypes, effects: Array) -> Floats:
        """(people, fits), for anyone."""
        matrix = self.matrix

        def part(span: slice) -> Array:
            dosages = centred(genotypes.exact(span), matrix.mean[span])
            product: Array = dosages.T @ (effects[span] * matrix.scale[span, None])
            return product

        parts = matrix.pool.stream(part, spans(len(genotypes), RUN))
        return sum(parts, np.zeros((genotypes.sample_count, effects.shape[1])))


@njit(cache=True, nogil=True)
def _sweep_run(
    codes: Array,
    meaning: Array,
    mean: Array,
    scale: Array,
    on_covariates: Array,
    grams: Array,
    effects: Array,
    residuals: Array,
    along_covariates: Array,
    expected: Array,
    noise: float,
    priors: Floats,
) -> None:
    rows = BLOCK // meaning.shape[1]
    for block in range(len(grams)):
        own = slice(block * BLOCK, (block + 1) * BLOCK)
        bytes_ = codes[block * rows : (block + 1) * rows]
        scales = scale[own].reshape(BLOCK, 1)
        totals = scales * products(bytes_, meaning, mean[own], residuals)
        totals -= on_covariates[own] @ along_covariates
        change = np.zeros_like(totals)
        for _ in range(ROUNDS):
            left = totals - grams[block] @ change
            change += update_block(left, grams[block], effects[own], expected[own], noise, priors)
        add_scores(bytes_, meaning, mean[own], -scales * change, residuals)
        along_covariates -= on_covariates[own].T @ change


@njit(cache=True, nogil=True, fastmath=True)
def update_block(
    products: Array, gram: Array, effects: Array, expected: Floats, noise: float, priors: Floats
) -> Array:
    """Set each effect in turn to its posterior mean, in place. Returns the changes."""
    change, pending = np.zeros_like(effects), np.ascontiguousarray(products.T)
    for prior in range(len(priors)):
        p, f2 = priors[prior, 0], priors[prior, 1]
        for variant in range(len(gram)):
            variance = expected[variant, prior]
            if variance == 0:
                continue
            squares = max(gram[variant, variant], 0.0)
            total = pending[prior, variant] + squares * effects[variant, prior]
            wide, narrow = (1 - f2) * variance / p, f2 * variance / (1 - p)
            s_wide, s_narrow = noise / (squares + noise / wide), noise / (squares + noise / narrow)
            odds_narrow = (1 - p) / p * math.sqrt(s_narrow * wide / (narrow * s_wide))
            odds_narrow *= math.exp((total / noise) ** 2 * (s_narrow - s_wide) / 2)
            mean = total / noise * (s_wide + odds_narrow * s_narrow) / (1 + odds_narrow)
            step = change[variant, prior] = np.float32(mean - effects[variant, prior])
            effects[variant, prior] += step
            for other in range(len(gram)):
                pending[prior, other] -= gram[variant, other] * step
    return change
