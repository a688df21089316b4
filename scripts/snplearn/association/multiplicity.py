"""One chance of any false locus, shared between the families of tests."""

import math
from typing import NamedTuple

import numpy as np
from scipy.special import ndtr, ndtri, owens_t

from snplearn.association.null_model import NullModel
from snplearn.core.arrays import Floats, Indices, evenly
from snplearn.core.parallel import parallel, spans
from snplearn.genotypes.linkage import unit_rows
from snplearn.genotypes.matrix import Genotypes
from snplearn.samples.markers import PEOPLE_FOR_LD
from snplearn.stats.linear import orthonormal_basis

ALPHA = 0.05
GENOME_WIDE = -math.log10(5e-8)
NO_EVIDENCE = 1e-300  # the -log10 p of an untested variant; the GWAS Catalog refuses 0
SHARES = {"genotypic": 0.10, "pair": 0.15, "gene": 0.10}  # the additive tests have the rest
STRETCH = 256  # variants among which each one's best earlier tag is sought
MOST_STRETCHES = 200


class Family(NamedTuple):
    tests: float
    share: float

    @property
    def cost(self) -> float:
        """What the correction takes from a -log10 p."""
        return math.log10(max(self.tests, 1) / self.share)

    @property
    def threshold(self) -> float:
        """The -log10 p of a finding."""
        return self.cost - math.log10(ALPHA)


def families(common: int, additive_tests: float, genes: int = 0) -> dict[str, Family]:
    """By the name of their evidence. Pairs count whether or not they were scanned."""
    counts = {"genotypic": common, "pair": math.comb(common, 2), "gene": genes}
    others = {name: Family(count, SHARES[name]) for name, count in counts.items()}
    taken = sum(family.share for family in others.values() if family.tests)
    return {"additive": Family(additive_tests, 1 - taken)} | others


def independent_tests(
    genotypes: Genotypes, null: NullModel, common: Indices, others: int, threads: int
) -> float:
    """A valid count of the additive tests of the `common` variants and some `others`.

    A variant adds only the chance that it passes while its best earlier tag does not (Hunter 1976).
    `genotypes` are of the null model's people. A large study is sampled.
    """
    people = evenly(genotypes.sample_count, PEOPLE_FOR_LD)
    panel, basis = genotypes.for_people(people), orthonormal_basis(null.group.covariates[people])

    def best_tags(span: slice) -> Floats:
        rows = unit_rows(panel, common[span], basis)
        best: Floats = np.abs(np.tril(rows @ rows.T, -1)).max(axis=1).clip(max=1)
        return best

    stretches = spans(len(common), STRETCH)
    if not stretches:
        return others
    sampled = [stretches[index] for index in evenly(len(stretches), MOST_STRETCHES)]
    r = np.concatenate(list(parallel(best_tags, sampled, threads))).astype(float).round(5)
    # The share is largest at the strictest threshold that could apply, so that one is taken.
    z = -ndtri(ALPHA * (1 - sum(SHARES.values())) / (len(common) + others) / 2)
    added = 2 * owens_t(z, np.sqrt((1 - r) / (1 + r))) / (ndtr(-z) * ndtr(z))
    return others + math.ceil(round(len(common) * added.mean(), 1))
