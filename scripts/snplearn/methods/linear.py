"""The weights and the score of a linear model."""

import numpy as np

from snplearn.core.arrays import Floats, Weights
from snplearn.genotypes.linear_scores import linear_scores
from snplearn.genotypes.matrix import Genotypes
from snplearn.stats.coarsening import coarse_means, levels_for_effects


def linear_weights(mean: Floats, intercept: float, effects: Floats, unit: float) -> Weights:
    """What `score` needs. The means are coarsened, which changes only what a missing call counts as."""
    coarse = coarse_means(mean, levels_for_effects(mean, effects / unit))
    shift = effects @ (coarse.astype(float) - mean)
    return {"mean": coarse, "intercept": np.array([intercept + shift]), "effects": effects}


def score(weights: Weights, genotypes: Genotypes) -> Floats:
    """A linear score, streamed over the variants."""
    sums = linear_scores(genotypes, weights["effects"][None], weights["mean"][None], threads=1)
    log_odds: Floats = weights["intercept"][0] + sums[0]
    return log_odds
