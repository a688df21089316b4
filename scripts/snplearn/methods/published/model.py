"""A scoring file's weights as they are. Only the intercept and the slope are learnt."""

from dataclasses import replace

import numpy as np
import pandas as pd

from snplearn.core.arrays import Floats, Weights
from snplearn.core.parallel import spans
from snplearn.core.settings import Section
from snplearn.genotypes.matrix import Genotypes
from snplearn.methods import linear
from snplearn.methods.calibration import calibrate
from snplearn.methods.results import Fitted
from snplearn.methods.view import View
from snplearn.stats.coarsening import coarse_means, levels_for_effects


def fit(view: View, settings: Section) -> Fitted:
    """It nominates nothing."""
    by_call = view.published[view.published.index.isin(view.places)]
    places, people = by_call.index.to_numpy(), view.training.in_store_order()
    mean = 2 * view.variants["frequency"].to_numpy()[places]
    sizes = np.ptp(by_call.to_numpy(), axis=1)
    # A file's unit is unknown, so its weights are scaled to a score of variance 1 for this.
    sizes /= max(np.sqrt(sizes**2 @ (mean * (1 - mean / 2))), 1e-30)
    weights = weights_of(by_call, coarse_means(mean, levels_for_effects(mean, sizes)))
    sums = score(weights, view.genotypes_of(people, places))
    calibration = calibrate(replace(view, validation=people, lessons=None), sums)
    return Fitted(places, weights | {"calibration": calibration})


def weights_of(by_call: pd.DataFrame, mean: Floats) -> Weights:
    """For the file's own sum, in which a missing call counts as the average one."""
    none, one, two = by_call.to_numpy().T
    effects, dominance = (two - none) / 2, one - (none + two) / 2
    dominance[np.abs(dominance) < 1e-9 * np.abs(effects)] = 0
    average = none.sum() + effects @ mean + dominance @ (mean * (1 - mean / 2))
    return {
        "intercept": np.array([average]),
        "effects": effects,
        "mean": mean,
        "dominance": dominance,
        "calibration": np.array([0.0, 1.0]),
    }


def score(weights: Weights, genotypes: Genotypes) -> Floats:
    """Dominant and recessive weights run straight between the whole calls, as in plink2."""
    sums, bent = linear.score(weights, genotypes), np.flatnonzero(weights["dominance"])
    for rows in (bent[span] for span in spans(len(bent), genotypes.block)):
        mean = weights["mean"][rows, None]
        heterozygous = 1 - np.abs(genotypes.dosages(rows) - 1) - mean * (1 - mean / 2)
        sums += weights["dominance"][rows] @ np.nan_to_num(heterozygous)
    intercept, slope = weights["calibration"]
    calibrated: Floats = intercept + slope * sums
    return calibrated
