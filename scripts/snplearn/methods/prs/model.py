"""A Bayesian polygenic score, after LDAK's Bolt-Predict."""

import numpy as np
from scipy.special import softmax

from snplearn.association.heritability import PROBES, haseman_elston, heritability_shares
from snplearn.association.mixture_regression import MixtureRegression, Prior
from snplearn.association.standardised import Standardised
from snplearn.association.units import Ranking
from snplearn.core.arrays import Floats, Indices
from snplearn.core.parallel import Pool
from snplearn.methods.calibration import OUTSIDE_WEIGHT, TEMPERATURE, calibrate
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
MISMATCH = 0.1  # of an outside effect: how far it may differ in this study


def fit(view: View, settings: PrsSettings) -> Fitted:
    """Choose priors on validation people, then refit on them too. Importance is |effect| per SD."""
    places = np.sort(view.require_common(settings.min_maf))
    with Pool(view.threads) as pool:

        def regression(part: Group) -> MixtureRegression:
            ordered = part.in_store_order()
            # The effects must be free to correct the outside score, so it leaves only the trait.
            covariates = view.own_covariates(ordered)
            matrix = Standardised(view.genotypes_of(ordered, places), covariates, pool)
            return MixtureRegression(matrix, view.null.residual(ordered))

        current, checking = regression(view.fit), view.genotypes_of(view.validation, places)
        expected, noise = _expected_heritability(view, current, places, settings.alpha)
        if view.lessons:
            best, blend = _blend(view.lessons.choices["evidence"].mean(axis=0))
            effect = current.fit(expected, noise, [PRIORS[each] for each in best]).effects @ blend
            scores = current.predict(checking, effect[:, None])[:, 0]
        else:
            effects = current.fit(expected, noise, PRIORS).effects
            by_prior = current.predict(checking, effects)
            view.choices["evidence"] = evidence = _evidence(view, by_prior)
            best, blend = _blend(evidence)
            scores, priors = by_prior[:, best] @ blend, [PRIORS[each] for each in best]
            del current
            current = regression(view.training)
            effect = current.fit(expected, noise, priors, effects[:, best]).effects @ blend

    # Posterior means are on the right scale already, and a few people should not stretch them.
    steepest = view.null.weights.mean() ** -0.5 if view.outside else np.inf
    intercept, slope = calibrate(view, scores, float(steepest))
    weights = linear_weights(
        current.matrix.mean, intercept, slope * effect * current.matrix.scale, view.fit.trait.unit
    )
    added = view.choices[OUTSIDE_WEIGHT] * view.outside_score(view.validation)
    importance = Ranking.by_importance(places, np.abs(effect))
    return Fitted(places, weights, importance, intercept + slope * scores + added)


def _evidence(view: View, scores: Floats) -> Floats:
    """The log-likelihood of each column of the validation people's scores."""
    trait = view.null.residual(view.validation) / view.null.residual(view.fit).std().clip(1e-9)
    errors = np.square(residuals(trait[:, None] - scores, view.validation.covariates)).sum(axis=0)
    evidence: Floats = -errors / max(errors.mean(), 1e-9) * len(trait) / 2
    return evidence


def _blend(evidence: Floats) -> tuple[Indices, Floats]:
    best = np.argsort(-evidence)[:BLENDED]
    return best, softmax(evidence[best] / TEMPERATURE)


def _expected_heritability(
    view: View, regression: MixtureRegression, places: Indices, alpha: float
) -> tuple[Floats, float]:
    """Each variant's share of the trait's variance, and the variance of the noise."""
    frequency = view.variants["frequency"].to_numpy()[places]
    shares = heritability_shares(frequency, alpha)

    def estimate() -> float:
        probes = view.random("probes").choice([-1.0, 1.0], (len(view.fit), PROBES))
        (moments,) = haseman_elston(
            regression.matrix,
            regression.trait[:, None],
            shares,
            probes[np.argsort(view.fit.people)],
        )
        return moments.heritability.h2

    heritability, marginal = (
        view.tuned("heritability", estimate),
        regression.matrix.times(regression.trait[:, None]),
    )
    if view.outside:
        unsettled = np.zeros(len(view.variants))
        unsettled[view.outside.places] = (
            view.outside.variances + (MISMATCH * view.outside.effects) ** 2
        )
        unsettled = unsettled[places] * frequency * (1 - frequency)
        shares = (shares + unsettled / unsettled.sum()) / 2 if unsettled.any() else shares
    return regression.variances(shares, heritability, marginal[:, 0])
