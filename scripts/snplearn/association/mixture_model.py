"""The mixed model of a large study: a regression on every marker, and a term for close relatives."""

from dataclasses import replace

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from snplearn.association.heritability import (
    PROBES,
    Heritability,
    haseman_elston,
    heritability_shares,
)
from snplearn.association.mixture_regression import MixtureRegression
from snplearn.association.null_model import NullModel
from snplearn.association.null_models import LEAST_RATIO, NullModels, Sharpened
from snplearn.association.polygenic import Predictions, mixture_predictions
from snplearn.association.standardised import Standardised
from snplearn.core.arrays import Flags, Floats, Indices
from snplearn.core.parallel import Pool, parallel
from snplearn.core.seeds import stream
from snplearn.traits.study import Study

LD_REACH = 1_000_000  # beyond the last variant that shows a large effect


def fit_by_mixture(
    study: Study,
    bases: list[NullModel],
    markers: Indices,
    part: Indices,
    relatives: csr_array,
    pool: Pool,
    threads: int,
) -> list[tuple[NullModels, Heritability]]:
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

    def fit(trait: int) -> tuple[NullModels, Heritability]:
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
        offset = terms @ base.slopes(terms, steepest=2)
        fitted = NullModel(base.group, offset, like=base).score_for_tests()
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
