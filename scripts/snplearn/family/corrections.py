"""What propagation misses: loops, and the pattern that measured scores leave in the other values.

Each part alone has an exact answer: the copies of e4, and a normal approximation of the polygenic value.
Beliefs are multiplied by the ratio of that answer to what propagation gives for the same simpler problem.
"""

import numpy as np

from snplearn.core.arrays import Floats
from snplearn.family import mendel
from snplearn.family.copies import exact_copies
from snplearn.family.hazard import GRID, NORMAL
from snplearn.family.pedigree import Pedigree
from snplearn.family.propagation import IMPOSSIBLE, propagate

_TERMS = np.array([GRID, -(GRID**2) / 2])  # of a normal's log density


def e4_factors(pedigree: Pedigree, chances: Floats, records: Floats, genotypes: Floats) -> Floats:
    """`genotypes` has the founders' chances."""
    prior, e4 = genotypes @ mendel.AS_COPIES, pedigree.people[["e4"]].to_numpy()
    with_record, without = (
        _shares(each.sum(axis=2) @ mendel.AS_COPIES) + IMPOSSIBLE
        for each in (chances * records, chances)
    )
    evidence = with_record / without * (np.isnan(e4) | (e4 == np.arange(3)))
    rough = propagate(
        evidence[..., None], pedigree.parents, prior[:, None], mendel.E4_TRANSMISSION, np.zeros(1)
    )
    factors: Floats = exact_copies(pedigree, prior, evidence) / (
        rough[..., 0] * evidence + IMPOSSIBLE
    )
    return factors[:, mendel.E4_COPIES, None]


def polygenic_factors(
    pedigree: Pedigree, chances: Floats, records: Floats, correlation: Floats
) -> Floats:
    before, after = _as_normal(chances), _as_normal(chances * records)
    # A doubted record can widen a belief. Many would leave no normal, so each only moves the mean.
    evidence = after * np.maximum(before[:, 1:] / after[:, 1:], 1) - before
    pull, precision = evidence.T
    covariance = np.linalg.solve(np.eye(len(pull)) + correlation * precision, correlation)
    exact = np.c_[covariance @ pull, np.ones(len(pull))] / covariance.diagonal()[:, None] - evidence
    rough = propagate(
        np.exp(evidence @ _TERMS)[:, None], pedigree.parents, NORMAL[None], np.ones((1, 1, 1)), GRID
    )
    simple = _as_normal(rough)
    # Where the simpler problem's answer is standard deviations away from the real one, it says nothing.
    strayed = (simple[:, :1] / simple[:, 1:] - before[:, :1] / before[:, 1:]) ** 2 * before[:, 1:]
    factors: Floats = np.exp((exact - simple) * np.exp(-(strayed**2)) @ _TERMS)
    return factors[:, None]


def _as_normal(chances: Floats) -> Floats:
    """(people, 2): the weights of _TERMS in the normal that has each one's mean and variance."""
    on_grid = _shares(chances.sum(axis=1))
    mean = on_grid @ GRID
    weights: Floats = np.c_[mean, np.ones(len(mean))] / (on_grid @ GRID**2 - mean**2)[:, None]
    return weights


def _shares(rows: Floats) -> Floats:
    shares: Floats = rows / rows.sum(axis=1, keepdims=True)
    return shares
