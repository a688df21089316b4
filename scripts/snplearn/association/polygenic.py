"""Each person's trait as everyone else's predicts it, from all chromosomes but one."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from snplearn.association.heritability import PROBES, Heritability, haseman_elston
from snplearn.association.mixture_regression import MixtureRegression, Prior
from snplearn.core.arrays import Floats, Indices

PRIORS = [Prior(0.5, 0.5), Prior(0.1, 0.3), Prior(0.03, 0.3), Prior(0.03, 0.05)]
PRIORS += [Prior(p, f2) for p in (0.01, 0.002) for f2 in (0.4, 0.1)]
NUDGE = 0.2  # of the trait's standard deviation
TUNING_SWEEPS = 3
TOLERANCE = 2e-4


class Predictions(NamedTuple):
    scores: (
        Floats  # (people, parts + 1), in the trait's standard deviations. The last has every part.
    )
    heritability: Heritability


def mixture_predictions(
    regression: MixtureRegression,
    parts: Indices,
    shares: Floats,
    relatives: csr_array,
    signs: Floats,
) -> Predictions:
    """By the regression of `prs`. `parts` numbers each variant's chromosome; `signs` are random.

    A fit follows each person's own trait a little. Fitting a nudged trait too shows by how much,
    which gives leave-one-out predictions, and so chooses the prior with no one held out.
    """
    trait, matrix = regression.trait[:, None], regression.matrix
    moments = haseman_elston(regression, shares, signs[:, :PROBES], relatives)
    expected, noise = regression.variances(shares, moments.heritability.h2, moments.marginal)

    nudge = NUDGE * matrix.project(signs[:, :1])
    added = nudge * np.repeat([0, 1], len(PRIORS))
    effects, residuals = regression.fit(
        expected, noise, PRIORS * 2, added=added, tolerance=0, sweeps=TUNING_SWEEPS
    )
    plain, nudged = np.hsplit(residuals, 2)
    leverage = 1 - (nudge * (nudged - plain)).sum(axis=0) / np.square(nudge).sum()
    best = int(np.argmin(plain.var(axis=0) / (1 - leverage) ** 2))

    kept = parts[:, None] != np.arange(parts.max() + 2)
    left = regression.fit(
        expected * kept,
        noise,
        [PRIORS[best]] * kept.shape[1],
        effects[:, [best]] * kept,
        tolerance=TOLERANCE,
    ).residuals
    own = max(leverage[best], 0) * (shares @ kept)
    scores = trait - left * (1 + own / (1 - own) * moments.self_kinship[:, None])
    return Predictions(scores, moments.heritability)
