"""Everyone's copies of e4, summed exactly over any loops."""

import networkx as nx
import numpy as np

from snplearn.core.arrays import Floats
from snplearn.core.errors import InputError, examples
from snplearn.family.elimination import Factor, TooManyLoops, marginals
from snplearn.family.mendel import E4_TRANSMISSION, TRANSMISSION
from snplearn.family.pedigree import UNKNOWN, Pedigree


def exact_copies(pedigree: Pedigree, prior: Floats, evidence: Floats) -> Floats:
    """(people, 3) chances, given that likelihood of each person's copies, and their typed ones."""
    e4 = pedigree.people[["e4"]].to_numpy()
    with np.errstate(divide="ignore"):
        logs = np.log(evidence * (np.isnan(e4) | (e4 == np.arange(3))))
        # By the number of known parents. An unknown one is an unobserved founder.
        inherited = [np.log(each) for each in (prior, prior @ E4_TRANSMISSION, E4_TRANSMISSION)]
    factors: list[Factor] = []
    for row, pair in enumerate(pedigree.parents.tolist()):
        parents = [parent for parent in pair if parent != UNKNOWN]
        factors.append(((*parents, row), inherited[len(parents)] + logs[row]))
    posterior = np.empty_like(logs)
    for family in map(sorted, nx.weakly_connected_components(pedigree.graph)):
        try:
            found, _ = marginals([factors[row] for row in family])
        except TooManyLoops as error:
            raise InputError(
                f"{pedigree.source} has too many marriages between relatives to solve exactly. "
                "Leave out distant ones."
            ) from error
        if not found:
            raise Impossible(pedigree, family)
        posterior[family] = [found[row] for row in family]
    return np.exp(posterior)


class Impossible(InputError):
    """Names a child and its parents if they clash, or else everyone typed."""

    def __init__(self, pedigree: Pedigree, family: list[int]) -> None:
        people, suspects = pedigree.people, family
        genotypes = np.append(people["apoe"], UNKNOWN)
        for trio in np.c_[pedigree.parents[family], family].tolist():
            if not TRANSMISSION[
                tuple(slice(None) if each == UNKNOWN else each for each in genotypes[trio])
            ].any():
                suspects = trio
                break
        self.names = people["person"][
            [row for row in suspects if genotypes[row] != UNKNOWN]
        ].tolist()
        super().__init__(
            f"{pedigree.source}: the APOE genotypes of {examples(self.names, 8)} cannot be "
            "inherited together. "
            "Check them, and the parents."
        )
