"""Each person's trait as everyone else's predicts it, from all chromosomes but one."""

from typing import NamedTuple

import numpy as np

from snplearn.association.heritability import Moments
from snplearn.association.mixture_regression import MixtureRegression, Prior
from snplearn.core.arrays import Array, Floats, Indices
from snplearn.core.simd import LANES

PRIORS = [Prior(0.5, 0.5), Prior(0.1, 0.3), Prior(0.03, 0.3), Prior(0.03, 0.05)]
PRIORS += [Prior(p, f2) for p in (0.01, 0.002) for f2 in (0.4, 0.1)]
NUDGE = 0.2  # of the trait's standard deviation
TUNING_SWEEPS = 3
TOLERANCE = 1e-3


class Predictions(NamedTuple):
    """(people, parts + 1), in the trait's standard deviations. The last column leaves nothing out."""

    elsewhere: Floats  # from all but each part
    large: Floats  # what the large effects that were left out with it would add


def mixture_predictions(
    regression: MixtureRegression, moments: Moments, parts: Indices, shares: Floats, signs: Floats
) -> Predictions:
    """By the regression of `prs`.

    `parts` numbers each variant's chromosome, and each person has a random sign. A fit follows each
    person's own trait a little. Fitting a nudged trait too shows by how much, which gives
    leave-one-out predictions, and so chooses the prior with no one held out.
    """
    trait, matrix = regression.trait[:, None], regression.matrix
    expected, noise = regression.variances(shares, moments.heritability.h2, moments.marginal)

    nudge = NUDGE * matrix.project(signs[:, None])
    added = nudge * np.repeat([0, 1], len(PRIORS))
    effects, residuals = regression.fit(
        expected, noise, PRIORS * 2, added=added, tolerance=0, sweeps=TUNING_SWEEPS
    )
    plain, nudged = np.hsplit(residuals, 2)
    leverage = 1 - (nudge * (nudged - plain)).sum(axis=0) / np.square(nudge).sum()
    best = int(np.argmin(plain.var(axis=0) / (1 - leverage) ** 2))

    fit_of = _fits(np.bincount(parts, effects[:, best] ** 2))
    kept = fit_of[parts, None] != np.arange(fit_of.max() + 1)
    # A part's large effects stay in its fit, or the other parts would follow them by chance.
    fitted = kept | regression.is_large(moments.marginal)[:, None]
    start = effects[:, [best]] * fitted
    solution = regression.fit(
        expected * fitted, noise, [PRIORS[best]] * kept.shape[1], start, tolerance=TOLERANCE
    )
    own = max(leverage[best], 0) * (shares @ kept)
    large = matrix.scores(solution.effects * ~kept)
    left = solution.residuals * (1 + own / (1 - own) * moments.self_kinship[:, None])
    scores = trait - left - large
    return Predictions(scores[:, fit_of], large[:, fit_of])


def _fits(explained: Array) -> Indices:
    """The fit that leaves out each part, and last one with all.

    The parts that explain least share theirs, so that one pass holds every fit.
    """
    totals, fit_of = np.zeros(min(len(explained), LANES - 1)), np.empty(len(explained), int)
    for part in np.argsort(-explained, kind="stable"):
        fit_of[part] = totals.argmin()
        totals[fit_of[part]] += explained[part] + 1e-12
    return np.append(fit_of, len(totals))
