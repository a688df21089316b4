"""The mixed model: each person's score, given the rest of the genome and everyone else's trait.

That prediction is an offset in the trait's regression. For a normal trait, the score test beside it is
the linear mixed model's, once its variance allows for relatives having predicted each other.
"""

from collections import defaultdict
from dataclasses import replace
from itertools import chain

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from snplearn.association.full_kinship import FullKinship
from snplearn.association.heritability import (
    PROBES,
    Heritability,
    haseman_elston,
    heritability_shares,
)
from snplearn.association.mixture_regression import MixtureRegression
from snplearn.association.null_model import NullModel
from snplearn.association.null_models import NullModels, Sharpened
from snplearn.association.polygenic import Predictions, mixture_predictions
from snplearn.association.score_test import ScoreTests
from snplearn.association.standardised import Standardised
from snplearn.core.arrays import Flags, Floats, Indices
from snplearn.core.parallel import Pool, parallel, spans
from snplearn.core.seeds import stream
from snplearn.genotypes.matrix import Genotypes
from snplearn.genotypes.sites import common_among, is_autosomal
from snplearn.samples.markers import evenly
from snplearn.samples.relatives import pairs_among
from snplearn.stats.coding import centred, mean_dosage
from snplearn.stats.graphs import linked_groups
from snplearn.stats.linear import orthonormal_basis, with_intercept
from snplearn.traits.study import Participants, Studies, Study

MIN_MAF = 0.01
FEWEST_MARKERS = 500  # off the largest chromosome
MOST_MARKERS = 100_000
STRONG_CHI2 = 24  # p = 1e-6
MOST_PARTS = 31
MOST_AT_ONCE = 3  # sets of people, each with its own copy of the markers
MOST_FOR_FULL_KINSHIP = 5000
CONNECTED_SHARE = 0.25  # of the people in one family, from which they count as a stock
LD_REACH = 1_000_000  # beyond the last variant that shows a large effect
LEAST_RATIO = 0.2


Fit = tuple[NullModels, Heritability]


def fit_mixed_models(studies: Studies, threads: int) -> list[Fit]:
    """One for each trait. With too few markers it is the plain null model, with no heritability."""
    variants = studies.variants
    common = common_among(variants, np.flatnonzero(is_autosomal(variants)), MIN_MAF)
    sizes = variants["chrom"].iloc[common].value_counts(sort=False)
    if sizes.sum() - sizes.to_numpy().max(initial=0) < FEWEST_MARKERS:
        return [(NullModels.plain(study), Heritability(np.nan, np.nan)) for study in studies.each]
    each, bases = (
        studies.each,
        [NullModel(people.everyone.for_tests()) for people in studies.participants],
    )
    markers, numbers = (
        _thinned(studies, common, bases, threads),
        sizes.index.get_indexer(variants["chrom"]),
    )
    # Variants off these chromosomes are in the last part, which leaves nothing out.
    parts = np.where(numbers < 0, min(len(sizes), MOST_PARTS), numbers % MOST_PARTS)
    # Traits of the same people, covariates and markers share a matrix, and the passes for heritability.
    alike: dict[tuple[bytes, ...], list[int]] = defaultdict(list)
    for trait, arrays in enumerate(
        zip(studies.columns, (base.group.covariates for base in bases), markers, strict=True)
    ):
        alike[tuple(array.tobytes() for array in arrays)].append(trait)

    def fit(traits: list[int]) -> list[Fit]:
        study, chosen = each[traits[0]], markers[traits[0]]
        if _is_one_stock(relatives := _relatives(study.participants)):
            return [
                _on_full_kinship(each[trait], bases[trait], chosen, parts, pool) for trait in traits
            ]
        return _by_mixture(
            study, [bases[trait] for trait in traits], chosen, parts, relatives, pool, threads
        )

    with Pool(threads) as pool:
        fits = list(chain.from_iterable(parallel(fit, alike.values(), min(threads, MOST_AT_ONCE))))
    return [fits[index] for index in np.argsort(np.concatenate(list(alike.values())))]


def _relatives(people: Participants) -> csr_array:
    """Twice the kinship of each pair."""
    first, second, kinship = pairs_among(people.relatives, people.samples["sample"])
    pairs = csr_array((2 * kinship, (first, second)), shape=(len(people.samples),) * 2)
    return (pairs + pairs.T).tocsr()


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
    panel, tests = (
        studies.genotypes.take(common),
        ScoreTests(studies.genotypes.sample_count, bases, studies.columns),
    )
    blocks = panel.scan(lambda span: tests.test(panel.exact(span)).chi2, threads, "markers")
    chi2 = pd.DataFrame(np.concatenate(list(blocks)))
    stretch = np.searchsorted(evenly(len(common), MOST_MARKERS), chi2.index, side="right")
    return list(common[chi2.where(chi2 > STRONG_CHI2, 0).groupby(stretch).idxmax().to_numpy().T])


def _by_mixture(
    study: Study,
    bases: list[NullModel],
    markers: Indices,
    part: Indices,
    relatives: csr_array,
    pool: Pool,
    threads: int,
) -> list[Fit]:
    """For traits that differ from the study's only in their values."""
    shares = heritability_shares(study.variants["frequency"].to_numpy()[markers])
    # Drawn in the order of the IDs, so that the order of the files changes nothing.
    by_id = study.participants.samples["sample"].argsort().argsort().to_numpy()
    signs = stream("mixed model").choice([-1.0, 1.0], (len(by_id), PROBES))[by_id]
    matrix = Standardised(study.genotypes.take(markers), study.participants.covariates, pool)
    regressions = [MixtureRegression(matrix, base.trait.residual(base.score)) for base in bases]
    moments = haseman_elston(
        matrix, np.column_stack([each.trait for each in regressions]), shares, signs, relatives
    )

    def fit(trait: int) -> Fit:
        base, regression, own = bases[trait], regressions[trait], moments[trait]
        predictions = mixture_predictions(regression, own, part[markers], shares, signs[:, 0])
        loco, sharpened = (
            NullModels("mixture", base.group, scores, part, ratios.clip(LEAST_RATIO)[part])
            for scores, ratios in _as_offsets(base, predictions, relatives, pool)
        )
        clear = _clear_of(study.variants, markers[regression.is_large(own.marginal)])
        return replace(loco, sharpened=Sharpened(sharpened, clear)), own.heritability

    return list(parallel(fit, range(len(bases)), threads))


def _clear_of(variants: pd.DataFrame, large: Indices) -> Flags:
    """Which variants lie far from all of the `large` ones."""
    along = (pd.factorize(variants["chrom"])[0].astype(np.int64) << 32) + variants["pos"].to_numpy()
    first, stop = np.searchsorted(along[large], [along - LD_REACH, along + LD_REACH])
    clear: Flags = first == stop
    return clear


def _as_offsets(
    base: NullModel, predictions: Predictions, relatives: csr_array, pool: Pool
) -> list[tuple[Floats, Floats]]:
    """Each part's fitted score and variance ratio: without its own large effects, and then with them."""
    residual = base.trait.residual(base.score)
    # Each further relative says less.
    family = relatives @ residual / (1 + 0.2 * relatives.sum(axis=1))
    # What fitting the covariates leaves of a genotype's variance.
    unfitted = 1 - np.average(base.leverage, weights=base.weights)

    def null_of(predicted: Floats) -> tuple[Floats, float]:
        terms = np.c_[predicted * residual.std(), family]
        offset = terms @ _slopes(base, terms, steepest=2)
        fitted = NullModel(base.group, offset, like=base).score
        left = base.trait.residual(fitted)
        # Given the residuals, a variant's score varies as its genotypes do, however relatives are alike.
        variance = left @ left + left @ (relatives @ left)
        return fitted, variance / (unfitted * base.trait.variance(fitted).sum())

    def both(elsewhere: Floats, large: Floats) -> list[tuple[Floats, float]]:
        without = null_of(elsewhere)
        return [without, null_of(np.c_[elsewhere, large]) if large.any() else without]

    by_part = pool.map(both, predictions.elsewhere.T, predictions.large.T)
    return [
        (np.array([score for score, _ in each]), np.array([ratio for _, ratio in each]))
        for each in zip(*by_part, strict=True)
    ]


def _on_full_kinship(
    study: Study, base: NullModel, markers: Indices, part: Indices, pool: Pool
) -> Fit:
    # For a normal trait the model is exact, and holds what PCs would. Beside it, they take only signal.
    if base.trait.family == "normal":
        base = NullModel(study.participants.without_pcs().everyone.for_tests())
    residual, basis = base.residual(base.group), orthonormal_basis(base.group.covariates)
    kinship = FullKinship(study.genotypes.take(markers), part[markers], residual, basis, pool)
    scores, ratios = np.zeros((part.max() + 1, len(residual))), np.ones(len(part))

    def fit_part(number: int) -> None:
        predictor = kinship.predictor(number)
        # Any steeper, and the first-order variance ratios fail for a trait that one gene decides.
        predictor *= _slopes(base, predictor @ residual[:, None], steepest=1)[0]
        null = NullModel(base.group, predictor @ residual, like=base)
        own = np.flatnonzero(part == number)
        scores[number], ratios[own] = (
            null.score,
            _variance_ratios(study.genotypes.take(own), null, predictor),
        )

    list(pool.map(fit_part, np.unique(part)))
    return NullModels(
        "full kinship", base.group, scores, part, ratios.clip(LEAST_RATIO)
    ), kinship.heritability


def _variance_ratios(genotypes: Genotypes, null: NullModel, predictor: Floats) -> Floats:
    """Two residuals covary by minus their variances times how far one's trait moves the other's score."""
    root = np.sqrt(null.weights if null.trait.family != "normal" else np.ones(len(predictor)))
    covariance = (root[:, None] * predictor * root).astype(np.float32)

    def block(span: slice) -> Floats:
        values = genotypes.exact(span)
        rows = null.whitened(centred(values, mean_dosage(values)))
        shares: Floats = np.vecdot(rows @ covariance, rows) / np.vecdot(rows, rows).clip(1e-9)
        return 1 - shares

    return np.concatenate(list(map(block, spans(len(genotypes), genotypes.block))))


def _slopes(base: NullModel, terms: Floats, steepest: float) -> Floats:
    """The score per unit of (people, k) predicted residuals: from 0 to `steepest` times the theory's."""
    ridge = np.r_[1e-8, np.full(terms.shape[1], base.weights.mean() ** 2)]
    fit = base.trait.regress(with_intercept(terms), offset=base.score, ridge=ridge, tolerance=1e-4)
    slopes: Floats = fit.coefficients[1:].clip(0, steepest / base.weights.mean())
    return slopes
