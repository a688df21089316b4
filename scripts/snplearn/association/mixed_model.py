"""The mixed model: each person's score, given the rest of the genome and everyone else's trait.

That prediction is an offset in the trait's regression. For a normal trait, the score test beside it is
the linear mixed model's, once its variance allows for relatives having predicted each other.
"""

import numpy as np
import pandas as pd
from scipy.sparse import csr_array
from threadpoolctl import threadpool_limits

from snplearn.association.full_kinship import FullKinship
from snplearn.association.heritability import PROBES, Heritability, heritability_shares
from snplearn.association.mixture_regression import MixtureRegression
from snplearn.association.null_model import NullModel
from snplearn.association.null_models import NullModels
from snplearn.association.polygenic import mixture_predictions
from snplearn.association.score_test import ScoreTests
from snplearn.association.standardised import Standardised
from snplearn.core.arrays import Floats, Indices
from snplearn.core.parallel import Pool, parallel
from snplearn.core.seeds import stream
from snplearn.genotypes.matrix import Genotypes
from snplearn.genotypes.sites import common_among, is_autosomal
from snplearn.samples.markers import evenly
from snplearn.samples.relatives import pairs_among
from snplearn.stats.coding import centred, mean_dosage
from snplearn.stats.graphs import linked_groups
from snplearn.stats.linear import orthonormal_basis, with_intercept
from snplearn.traits.study import Studies, Study

MIN_MAF = 0.01
FEWEST_MARKERS = 500  # off the largest chromosome
MOST_MARKERS = 100_000
STRONG_CHI2 = 24  # p = 1e-6
MOST_PARTS = 31  # with the whole genome, two passes' worth
MOST_FOR_FULL_KINSHIP = 5000
CONNECTED_SHARE = 0.25  # of the people in one family, from which they count as a stock
LEAST_RATIO = 0.2


def fit_mixed_models(studies: Studies, threads: int) -> list[tuple[NullModels, Heritability]]:
    return [fit_mixed_model(study, threads) for study in studies.each]


def fit_mixed_model(study: Study, threads: int) -> tuple[NullModels, Heritability]:
    """With too few markers it is the plain null model, with no heritability."""
    variants, people = study.variants, study.participants
    common = common_among(variants, np.flatnonzero(is_autosomal(variants)), MIN_MAF)
    sizes = variants["chrom"].iloc[common].value_counts(sort=False)
    if sizes.sum() - sizes.to_numpy().max(initial=0) < FEWEST_MARKERS:
        return NullModels.plain(study), Heritability(np.nan, np.nan)

    # Variants off these chromosomes are in the last part, which leaves nothing out.
    numbers = sizes.index.get_indexer(variants["chrom"])
    part = np.where(numbers < 0, min(len(sizes), MOST_PARTS), numbers % MOST_PARTS)
    base = NullModel(people.everyone.for_tests())
    markers = _thinned(study.genotypes, common, base, threads)
    first, second, kinship = pairs_among(people.relatives, people.samples["sample"])
    count = len(base.group)
    largest_family = np.bincount(linked_groups(count, first, second)).max()
    if count <= MOST_FOR_FULL_KINSHIP and largest_family >= CONNECTED_SHARE * count:
        return _on_full_kinship(study.genotypes, base, markers, part, threads)
    relatives = csr_array((2 * kinship, (first, second)), shape=(count, count))
    return _by_mixture(study, base, markers, part, (relatives + relatives.T).tocsr(), threads)


def _thinned(genotypes: Genotypes, common: Indices, base: NullModel, threads: int) -> Indices:
    """One variant from each stretch of `common`: its first, unless another has a large effect."""
    if len(common) <= MOST_MARKERS:
        return common
    panel, tests = genotypes.take(common), ScoreTests(genotypes.sample_count, [base])
    blocks = panel.scan(lambda span: tests.test(panel.exact(span)).chi2[:, 0], threads, "markers")
    chi2 = pd.Series(np.concatenate(list(blocks)))
    stretch = np.searchsorted(evenly(len(common), MOST_MARKERS), chi2.index, side="right")
    chosen: Indices = common[chi2.where(chi2 > STRONG_CHI2, 0).groupby(stretch).idxmax()]
    return chosen


def _by_mixture(
    study: Study,
    base: NullModel,
    markers: Indices,
    part: Indices,
    relatives: csr_array,
    threads: int,
) -> tuple[NullModels, Heritability]:
    shares = heritability_shares(study.variants["frequency"].to_numpy()[markers])
    # Drawn in the order of the IDs, so that the order of the files changes nothing.
    by_id = study.participants.samples["sample"].argsort().argsort().to_numpy()
    signs = stream("mixed model").choice([-1.0, 1.0], (len(by_id), PROBES))[by_id]
    residual = base.trait.residual(base.score)
    with Pool(threads) as pool, threadpool_limits(1):
        matrix = Standardised(study.genotypes.take(markers), base.group.covariates, pool)
        scores, heritability = mixture_predictions(
            MixtureRegression(matrix, residual), part[markers], shares, relatives, signs
        )
    # Each further relative says less.
    family = relatives @ residual / (1 + 0.2 * relatives.sum(axis=1))
    # What fitting the covariates leaves of a genotype's variance.
    unfitted = 1 - np.average(base.leverage, weights=base.weights)

    def null_part(score: Floats) -> tuple[Floats, float]:
        terms = np.c_[score * residual.std(), family]
        offset = terms @ _slopes(base, terms, steepest=2)
        fitted = NullModel(base.group, offset, like=base).score
        left = base.trait.residual(fitted)
        # Given the residuals, a variant's score varies as its genotypes do, however relatives are alike.
        variance = left @ left + left @ (relatives @ left)
        return fitted, variance / (unfitted * base.trait.variance(fitted).sum())

    scores, ratios = map(np.array, zip(*parallel(null_part, scores.T, threads), strict=True))
    return NullModels(
        "mixture", base.group, scores, part, ratios.clip(LEAST_RATIO)[part]
    ), heritability


def _on_full_kinship(
    genotypes: Genotypes, base: NullModel, markers: Indices, part: Indices, threads: int
) -> tuple[NullModels, Heritability]:
    covariates = base.group.covariates
    residual = base.residual(base.group)
    kinship = FullKinship(
        genotypes.take(markers), part[markers], residual, orthonormal_basis(covariates), threads
    )
    scores, ratios = np.zeros((part.max() + 1, len(residual))), np.ones(len(part))
    for number in np.unique(part):
        predictor = kinship.predictor(number)
        # Any steeper, and the first-order variance ratios fail for a trait that one gene decides.
        predictor *= _slopes(base, predictor @ residual[:, None], steepest=1)[0]
        null = NullModel(base.group, predictor @ residual, like=base)
        scores[number] = null.score
        ratios[part == number] = _variance_ratios(
            genotypes.take(np.flatnonzero(part == number)), null, predictor, threads
        )
    models = NullModels("full kinship", base.group, scores, part, ratios.clip(LEAST_RATIO))
    return models, kinship.heritability


def _variance_ratios(
    genotypes: Genotypes, null: NullModel, predictor: Floats, threads: int
) -> Floats:
    """Two residuals covary by minus their variances times how far one's trait moves the other's score."""
    root = np.sqrt(null.weights)
    covariance = (root[:, None] * predictor * root).astype(np.float32)

    def block(span: slice) -> Floats:
        values = genotypes.exact(span)
        rows = null.whitened(centred(values, mean_dosage(values)))
        shares: Floats = np.vecdot(rows @ covariance, rows) / np.vecdot(rows, rows).clip(1e-9)
        return 1 - shares

    return np.concatenate(list(genotypes.scan(block, threads)))


def _slopes(base: NullModel, terms: Floats, steepest: float) -> Floats:
    """The score per unit of (people, k) predicted residuals: from 0 to `steepest` times the theory's."""
    ridge = np.r_[1e-8, np.full(terms.shape[1], base.weights.mean() ** 2)]
    fit = base.trait.regress(with_intercept(terms), offset=base.score, ridge=ridge, tolerance=1e-4)
    slopes: Floats = fit.coefficients[1:].clip(0, steepest / base.weights.mean())
    return slopes
