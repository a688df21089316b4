"""Tests of a set of rare variants: their burden, SKAT and ACAT-V."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from numba import njit
from scipy.sparse import csr_array, eye_array, hstack, vstack

from snplearn.association.sparse_scores import Rows, SparseScores
from snplearn.core.arrays import Array, Flags, Floats
from snplearn.genotypes.sparse import called
from snplearn.stats.quadratic import cauchy_combination, mixture_tail

MOST_POOLED = 10  # minor alleles
FEWEST_CARRIERS = 5
TESTS = {"burden": "burden", "skat": "SKAT", "acat_v": "ACAT-V"}
DRIFT_Z = 3.3  # p = 0.001


class Drift(NamedTuple):
    """How far the carriers of any rare variant lean to one side, as when cases were sequenced deeper."""

    effects: Floats = np.zeros(
        2
    )  # on the score per allele: of the other variants, and of the pooled
    ratio: float = 1.0  # of the variance that follows

    @classmethod
    def of_controls(cls, scores: SparseScores, totals: Floats) -> Drift:
        """From each person's (2, people) count of alleles that do nothing. Chance gives no drift."""
        clear, weights = np.abs(scores.test(csr_array(totals)).z) > DRIFT_Z, scores.null.weights
        information = (totals @ weights).clip(1e-12)
        ratios = (totals @ scores.residual**2 / information) / (
            np.sum(scores.residual**2) / weights.sum()
        )
        return cls(
            clear * (totals @ scores.residual) / information, ratios.max(initial=1, where=clear)
        )


def is_pooled(alleles: csr_array) -> Flags:
    pooled: Flags = called(alleles).sum(axis=1) <= MOST_POOLED
    return pooled


def set_tests(
    scores: SparseScores, alleles: csr_array, members: csr_array, ratio: float, drift: Drift
) -> pd.DataFrame:
    """A row for each of the (sets, variants) `members` that has enough carriers.

    `alleles` are as `rare_alleles` gives them, and `ratio` is their usual variance ratio.
    """
    copies, trait = called(alleles), scores.null.trait
    counts = members @ copies
    tested = np.flatnonzero(np.diff(counts.indptr) >= FEWEST_CARRIERS)
    members, counts, pooled = members[tested], counts[tested], is_pooled(alleles)
    dosages = csr_array(
        (np.abs(alleles.data), alleles.indices, alleles.indptr), shape=alleles.shape
    )
    frequency, sets = dosages.sum(axis=1) / (2 * alleles.shape[1]), len(tested)

    # The units are each set's burden, each set's pool, and the variants that stand alone.
    alone = eye_array(len(pooled), format="csr")[~pooled]
    recipe = vstack([members * _beta_weights(frequency), members * pooled, alone], format="csr")
    recipe.eliminate_zeros()
    units, unit_frequency = recipe @ dosages, (recipe @ frequency).clip(max=0.5)
    ratios = scores.ratios(recipe @ copies, ratio)
    expected = recipe @ (drift.effects[pooled.astype(int)] * (dosages @ scores.null.weights))
    found = scores.test(units, expected, ratios * drift.ratio)

    parts = hstack([csr_array((sets, sets)), eye_array(sets), members[:, ~pooled]], format="csr")
    weights = _beta_weights(unit_frequency) * (found.variance > 0)
    parts.data *= weights[parts.indices]
    parts.eliminate_zeros()
    owner, unit = parts.tocoo().coords
    acat_v = np.full(sets, np.nan)
    shares = weights**2 * unit_frequency * (1 - unit_frequency)
    combined, owner = np.unique(owner, return_inverse=True)
    acat_v[combined] = cauchy_combination(found.p[unit], owner, shares[unit])
    skat = _skat(_rows(parts), _rows(units), scores.null.weights, *found)

    effect, error = scores.effects(counts)
    carrying = counts > 0
    usual = ratios[:sets]
    table = {
        "variants": (members @ (np.diff(copies.indptr) > 0)).astype(int),
        "carriers": np.diff(counts.indptr),
        **{
            f"carriers_{name}": carrying @ group.astype(int)
            for name, group in trait.groups.items()
            if len(trait.groups) > 1
        },
        "p_burden": np.where(found.variance[:sets], found.p[:sets], np.nan),
        "p_skat": skat,
        "p_acat_v": acat_v,
        "effect": trait.unit * effect / np.minimum(usual, 1),
        "error": trait.unit * error * np.sqrt(usual) / np.minimum(usual, 1),
    }
    return pd.DataFrame(table, tested).dropna(subset=[f"p_{test}" for test in TESTS])


def _beta_weights(frequency: Floats) -> Floats:
    """The density of Beta(1, 25), over its peak."""
    weights: Floats = (1 - frequency) ** 24
    return weights


def _rows(matrix: csr_array) -> Rows:
    return matrix.indptr.astype(np.int64), matrix.indices.astype(np.int64), matrix.data


@njit(cache=True, nogil=True)
def _skat(
    parts: Rows, units: Rows, weights: Floats, z: Floats, variance: Floats, on_basis: Array
) -> Floats:
    """Each set's p. `parts` holds the weight of each of its units."""
    starts, people, dosages = units
    p, weighted = np.full(len(parts[0]) - 1, np.nan), np.zeros(len(weights))
    for index in range(len(p)):
        span = slice(parts[0][index], parts[0][index + 1])
        own, sizes = parts[1][span], parts[2][span]
        if not len(own):
            continue
        covariance = -on_basis[own] @ on_basis[own].T
        for row, unit in enumerate(own):
            for at in range(starts[unit], starts[unit + 1]):
                weighted[people[at]] = weights[people[at]] * dosages[at]
            for column in range(row, len(own)):
                for at in range(starts[own[column]], starts[own[column] + 1]):
                    covariance[row, column] += weighted[people[at]] * dosages[at]
                covariance[column, row] = covariance[row, column]
            weighted[people[starts[unit] : starts[unit + 1]]] = 0
        spectrum = np.linalg.eigvalsh(covariance * np.outer(sizes, sizes))
        statistic = np.sum(sizes**2 * variance[own] * z[own] ** 2)
        p[index] = mixture_tail(statistic, spectrum[spectrum > 1e-8 * spectrum.max()])
    return p
