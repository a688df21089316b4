"""Belief propagation between nuclear families, of a genotype and a polygenic value together.

It is exact in a pedigree without loops.
"""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from snplearn.core.arrays import Floats, Indices

IMPOSSIBLE = 1e-100  # stands for 0, so that a message can be divided out
MOST_ROUNDS = 50
SETTLED = 1e-5


def propagate(
    evidence: Floats,
    parents: Indices,
    founder: Floats,
    transmission: Floats,
    grid: Floats,
) -> Floats:
    """(people, genotypes, grid): each one's chances, given all but their own `evidence`.

    `parents` is (people, 2), with -1 where unknown.
    """
    count, children = len(evidence), np.flatnonzero((parents >= 0).any(axis=1))
    if not len(children):
        return np.broadcast_to(founder, evidence.shape)
    couples = parents[children]
    couples[couples < 0] = count + np.arange(np.count_nonzero(couples < 0))  # unobserved founders
    couples, family = np.unique(couples, axis=0, return_inverse=True)
    children, family = children[np.argsort(family, kind="stable")], np.sort(family)
    firsts, kinds = np.unique(family, return_index=True)[1], len(founder)
    own = np.pad(_log(evidence), ((0, max(couples.max() + 1 - count, 0)), (0, 0), (0, 0)))
    start = np.tile(_log(founder), (len(own), 1, 1))
    # (sums of two grid values, grid): a child varies about the parents' mean by half the variance.
    spread = np.exp(-((grid - np.linspace(grid[0], grid[-1], 2 * len(grid) - 1)[:, None]) ** 2))
    spread /= spread.sum(axis=1, keepdims=True)
    by_couple = transmission.reshape(kinds**2, kinds)
    to_parents: Floats
    chances: Floats
    to_parents, others, chances = (
        np.zeros((*couples.shape, *founder.shape)),
        start,
        np.zeros(own.shape),
    )
    for _ in range(MOST_ROUNDS):
        upward = _log(
            by_couple @ (_chances(own[children] + others[children] - start[children]) @ spread.mT)
        )
        siblings = np.add.reduceat(upward, firsts)
        fathers, mothers = _chances((own + others)[couples] - to_parents).swapaxes(0, 1)
        # (families, father's genotype, mother's, one's grid value, the other's)
        table = sliding_window_view(_chances(siblings), len(grid), axis=-1).reshape(
            len(couples), kinds, kinds, len(grid), len(grid)
        )
        to_parents = _log(
            np.stack(
                [
                    (table @ mothers[:, None, :, :, None]).sum(axis=2),
                    (table @ fathers[:, :, None, :, None]).sum(axis=1),
                ],
                axis=1,
            )[..., 0]
        )
        shifted = sliding_window_view(
            np.pad(mothers, ((0, 0), (0, 0), (len(grid) - 1,) * 2)), len(grid), axis=-1
        )
        both = (fathers[:, None, :, ::-1] @ shifted.mT).swapaxes(1, 2).reshape(siblings.shape)
        start[children] = _log(
            by_couple.T @ _chances((_log(both) + siblings)[family] - upward) @ spread
        )
        others = start.copy()
        np.add.at(others, couples, to_parents)
        before, chances = chances, _chances(others)
        if np.abs(chances - before).max() < SETTLED:
            break
    return chances[:count]


def _log(values: Floats) -> Floats:
    logs: Floats = np.log(np.maximum(values / values.max(axis=(-2, -1), keepdims=True), IMPOSSIBLE))
    return logs


def _chances(logs: Floats) -> Floats:
    values = np.exp(np.maximum(logs - logs.max(axis=(-2, -1), keepdims=True), -300))
    chances: Floats = values / values.sum(axis=(-2, -1), keepdims=True)
    return chances
