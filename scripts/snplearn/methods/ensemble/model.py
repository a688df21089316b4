"""A stack of the other configured models, weighted on validation people."""

import numpy as np
from scipy.optimize import minimize
from scipy.special import softmax

from snplearn.core.arrays import Floats, Weights
from snplearn.genotypes.matrix import Genotypes
from snplearn.methods.calibration import OUTSIDE_WEIGHT, averaged_over_covariates
from snplearn.methods.ensemble.settings import EnsembleSettings
from snplearn.methods.results import Fitted
from snplearn.methods.spec import method_named
from snplearn.methods.view import View
from snplearn.traits.trait import Trait


def fit(view: View, settings: EnsembleSettings) -> Fitted:
    """The saved model holds its members whole. It nominates nothing of its own."""
    scores = np.column_stack([member.validation_scores for member in view.members.values()])
    trait, part = view.fit.trait, view.lessons.held_out if view.lessons else view.validation
    centred = (scores - trait.centre) / trait.unit
    shift, mix = stack(centred, part.trait, view.baseline(part), settings.shrinkage)
    intercept, slope = averaged_over_covariates(view, trait.intercept + shift + centred @ mix)
    shares = slope * mix / trait.unit
    used = {
        name: (member, share)
        for (name, member), share in zip(view.members.items(), shares, strict=True)
        if share > 0
    }
    view.choices[OUTSIDE_WEIGHT] = sum(
        share * member.model.outside.weight
        for member, share in used.values()
        if member.model.outside
    )
    places = np.unique(np.concatenate([member.places for member, _ in used.values()]))
    weights = {
        "intercept": np.array(
            [intercept + slope * (trait.intercept + shift) - trait.centre * shares.sum()]
        )
    }
    for name, (member, share) in used.items():
        weights |= {f"{name}/weights/{key}": array for key, array in member.model.weights.items()}
        weights |= {
            f"{name}/method": np.frombuffer(member.model.method.encode(), np.uint8),
            f"{name}/share": np.array([share]),
            f"{name}/variants": np.searchsorted(places, member.places),
        }
    # A member may have been refitted on the validation people, so their scores are from before that.
    return Fitted(places, weights, validation_scores=weights["intercept"] + scores @ shares)


def stack(scores: Floats, trait: Trait, offset: Floats, shrinkage: float) -> tuple[float, Floats]:
    """An intercept and non-negative weights, shrunk toward the best member as calibrated alone."""
    ones = np.ones(len(scores))
    alone = [
        trait.regress(np.c_[ones, column], offset=offset + column, ridge=1.0) for column in scores.T
    ]
    slopes = np.array([1 + fit.coefficients[1] for fit in alone])
    evidence = np.array([fit.log_likelihood for fit in alone]) - 1e3 * (slopes <= 0)
    prior = np.r_[0, softmax(evidence) * slopes.clip(1e-3)]
    design = np.c_[ones, scores]

    def loss(weights: Floats) -> tuple[float, Floats]:
        log_odds, gap = offset + design @ weights, weights - prior
        value = float(trait.loss(log_odds)) + shrinkage / 2 * gap @ gap
        return value, design.T @ -trait.residual(log_odds) + shrinkage * gap

    bounds = [(None, None), *[(0, None)] * scores.shape[1]]
    weights = minimize(loss, prior, jac=True, bounds=bounds, method="L-BFGS-B", tol=1e-12).x
    return weights[0], weights[1:] if weights[1:].any() else prior[1:]


def score(weights: Weights, genotypes: Genotypes) -> Floats:
    total = np.full(genotypes.sample_count, weights["intercept"][0])
    for name in sorted(key.removesuffix("/share") for key in weights if key.endswith("/share")):
        prefix = f"{name}/weights/"
        own = {
            key.removeprefix(prefix): array
            for key, array in weights.items()
            if key.startswith(prefix)
        }
        # Format 1 names no method, as it had no named models.
        method = (
            weights[f"{name}/method"].tobytes().decode() if f"{name}/method" in weights else name
        )
        total += weights[f"{name}/share"] * method_named(method).model().score(
            own, genotypes.take(weights[f"{name}/variants"])
        )
    return total
