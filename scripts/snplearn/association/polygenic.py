"""Each person's trait as everyone else's predicts it, from all chromosomes but one."""

import numpy as np

from snplearn.association.heritability import Moments
from snplearn.association.mixture_regression import MixtureRegression, Prior
from snplearn.core.arrays import Floats, Indices
from snplearn.core.simd import LANES

PRIORS = [Prior(0.5, 0.5), Prior(0.1, 0.3), Prior(0.03, 0.3), Prior(0.03, 0.05)]
PRIORS += [Prior(p, f2) for p in (0.01, 0.002) for f2 in (0.4, 0.1)]
NUDGE = 0.2  # of the trait's standard deviation
TUNING_SWEEPS = 3
TOLERANCE = 1e-3


def mixture_predictions(
    regression: MixtureRegression, moments: Moments, parts: Indices, shares: Floats, signs: Floats
) -> Floats:
    """(people, parts + 1), in the trait's standard deviations. The last has every part.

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
    left = regression.fit(
        expected * kept,
        noise,
        [PRIORS[best]] * kept.shape[1],
        effects[:, [best]] * kept,
        tolerance=TOLERANCE,
    ).residuals
    own = max(leverage[best], 0) * (shares @ kept)
    scores = trait - left * (1 + own / (1 - own) * moments.self_kinship[:, None])
    by_part: Floats = scores[:, fit_of]
    return by_part


def _fits(explained: Floats) -> Indices:
    """The fit that leaves out each part, and last one with all.

    The parts that explain least share theirs, so that one pass holds every fit.
    """
    totals, fit_of = np.zeros(min(len(explained), LANES - 1)), np.empty(len(explained), int)
    for part in np.argsort(-explained, kind="stable"):
        fit_of[part] = totals.argmin()
        totals[fit_of[part]] += explained[part] + 1e-12
    return np.append(fit_of, len(totals))
