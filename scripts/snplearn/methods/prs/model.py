"""A Bayesian polygenic score, after LDAK's Bolt-Predict."""

import numpy as np
from scipy.special import softmax

from snplearn.association.heritability import PROBES, haseman_elston, heritability_shares
from snplearn.association.mixture_regression import MixtureRegression, Prior
from snplearn.association.standardised import Standardised
from snplearn.association.units import Ranking
from snplearn.core.arrays import Floats, Indices
from snplearn.core.parallel import Pool
from snplearn.methods.calibration import TEMPERATURE, calibrate
from snplearn.methods.linear import linear_weights
from snplearn.methods.linear import score as score
from snplearn.methods.prs.settings import PrsSettings
from snplearn.methods.results import Fitted
from snplearn.methods.view import View
from snplearn.stats.linear import residuals
from snplearn.traits.trait import Group

PRIORS = [Prior(p, f2) for p in (0.5, 0.2, 0.1, 0.05, 0.02, 0.01) for f2 in (0.5, 0.3, 0.1)]
PRIORS += [Prior(p, 0.01) for p in (0.05, 0.02, 0.01, 0.005)]  # for traits with few causal variants
BLENDED = 4  # of the best priors, since a few validation people cannot single one out


def fit(view: View, settings: PrsSettings) -> Fitted:
    """Choose priors on validation people, then refit on them too. Importance is |effect| per SD."""
    places = np.sort(view.require_common(settings.min_maf))
    with Pool(view.threads) as pool:

        def regression(part: Group) -> MixtureRegression:
            ordered = part.in_store_order()
            matrix = Standardised(view.genotypes_of(ordered, places), ordered.covariates, pool)
            return MixtureRegression(matrix, ordered.trait.response(view.null.offset(ordered)))

        tuning = regression(view.fit)
        expected, noise = _expected_heritability(view, tuning, places, settings.alpha)
        effects = tuning.fit(expected, noise, PRIORS).effects
        scores = tuning.predict(view.genotypes_of(view.validation, places), effects)
        trait = view.null.residual(view.validation) / max(view.null.residual(view.fit).std(), 1e-9)
        errors = np.square(residuals(trait[:, None] - scores, view.validation.covariates)).sum(
            axis=0
        )
        best = np.argsort(errors)[:BLENDED]
        blend = softmax(-errors[best] / errors.mean() * len(trait) / 2 / TEMPERATURE)
        del tuning
        final = regression(view.fit.joined(view.validation))
        priors = [PRIORS[index] for index in best]
        effect = final.fit(expected, noise, priors, effects[:, best]).effects @ blend

    held_out = scores[:, best] @ blend
    intercept, slope = calibrate(view, held_out)
    weights = linear_weights(
        final.matrix.mean, intercept, slope * effect * final.matrix.scale, view.fit.trait.unit
    )
    return Fitted(
        places, weights, Ranking.by_importance(places, np.abs(effect)), intercept + slope * held_out
    )


def _expected_heritability(
    view: View, regression: MixtureRegression, places: Indices, alpha: float
) -> tuple[Floats, float]:
    """Each variant's share of the trait's variance, and the variance of the noise."""
    shares = heritability_shares(view.variants["frequency"].to_numpy()[places], alpha)
    probes = view.random("probes").choice([-1.0, 1.0], (len(view.fit), PROBES))
    (moments,) = haseman_elston(
        regression.matrix, regression.trait[:, None], shares, probes[np.argsort(view.fit.people)]
    )
    return regression.variances(shares, moments.heritability.h2, moments.marginal)
