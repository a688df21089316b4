"""The mixed model: each person's score, given the rest of the genome and everyone else's trait.

That prediction is an offset in the trait's regression. For a normal trait, the score test beside it is
the linear mixed model's, once its variance allows for relatives having predicted each other.
"""

from collections import defaultdict
from itertools import chain

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from snplearn.association.full_kinship import fit_on_full_kinship
from snplearn.association.heritability import (
    Heritability,
)
from snplearn.association.mixture_model import fit_by_mixture
from snplearn.association.null_model import NullModel
from snplearn.association.null_models import NullModels
from snplearn.association.score_test import ScoreTests
from snplearn.core.arrays import Indices, evenly
from snplearn.core.parallel import Pool, parallel
from snplearn.genotypes.sites import common_among, is_autosomal
from snplearn.samples.relatives import relationship_matrix
from snplearn.stats.graphs import linked_groups
from snplearn.traits.study import Studies

MIN_MAF = 0.01
FEWEST_MARKERS = 500  # off the largest chromosome
MOST_MARKERS = 100_000
STRONG_CHI2 = 24  # p = 1e-6
MOST_PARTS = 31
MOST_AT_ONCE = 3  # sets of people, each with its own copy of the markers
MOST_FOR_FULL_KINSHIP = 5000
CONNECTED_SHARE = 0.25  # of the people in one family, from which they count as a stock

Fit = tuple[NullModels, Heritability]


def fit_mixed_models(studies: Studies, threads: int) -> list[Fit]:
    """One for each trait. With too few markers it is the plain null model, with no heritability."""
    variants, each = studies.variants, studies.each
    common = common_among(variants, np.flatnonzero(is_autosomal(variants)), MIN_MAF)
    sizes = variants["chrom"].iloc[common].value_counts(sort=False)
    if sizes.sum() - sizes.to_numpy().max(initial=0) < FEWEST_MARKERS:
        return [(NullModels.plain(study), Heritability(np.nan, np.nan)) for study in each]
    bases = [NullModel(people.everyone.for_tests()) for people in studies.participants]
    markers = _thinned(studies, common, bases, threads)
    numbers = sizes.index.get_indexer(variants["chrom"])
    # Variants off these chromosomes are in the last part, which leaves nothing out.
    parts = np.where(numbers < 0, min(len(sizes), MOST_PARTS), numbers % MOST_PARTS)
    # Traits of the same people, covariates and markers share a matrix, and the passes for heritability.
    alike: dict[tuple[bytes, ...], list[int]] = defaultdict(list)
    for trait, base in enumerate(bases):
        arrays = studies.columns[trait], base.group.covariates, markers[trait]
        alike[tuple(array.tobytes() for array in arrays)].append(trait)

    def fit(traits: list[int]) -> list[Fit]:
        study, chosen = each[traits[0]], markers[traits[0]]
        relatives = relationship_matrix(
            study.participants.relatives, study.participants.samples["sample"]
        )
        if _is_one_stock(relatives):
            return [
                fit_on_full_kinship(each[trait], bases[trait], chosen, parts, pool, threads)
                for trait in traits
            ]
        own = [bases[trait] for trait in traits]
        return fit_by_mixture(study, own, chosen, parts, relatives, pool, threads)

    with Pool(threads) as pool:
        fits = list(chain.from_iterable(parallel(fit, alike.values(), min(threads, MOST_AT_ONCE))))
    return [fits[index] for index in np.argsort(np.concatenate(list(alike.values())))]


def _is_one_stock(relatives: csr_array) -> bool:
    count = relatives.shape[0]
    largest_family = np.bincount(linked_groups(count, *relatives.nonzero())).max()
    return bool(count <= MOST_FOR_FULL_KINSHIP and largest_family >= CONNECTED_SHARE * count)


def _thinned(
    studies: Studies, common: Indices, bases: list[NullModel], threads: int
) -> list[Indices]:
    """Per trait, one variant from each stretch of `common`: its first, unless another has a large effect."""
    if len(common) <= MOST_MARKERS:
        return [common] * len(bases)
    panel = studies.genotypes.take(common)
    tests = ScoreTests(panel.sample_count, bases, studies.columns)
    blocks = panel.scan(lambda span: tests.test(panel.exact(span)).chi2, threads, "markers")
    chi2 = pd.DataFrame(np.concatenate(list(blocks)))
    stretch = np.searchsorted(evenly(len(common), MOST_MARKERS), chi2.index, side="right")
    return list(common[chi2.where(chi2 > STRONG_CHI2, 0).groupby(stretch).idxmax().to_numpy().T])
