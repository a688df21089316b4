"""The trait's regression (logistic, linear or Cox) on the chosen variants' dosages."""

import numpy as np

from snplearn.association.units import Ranking
from snplearn.methods.calibration import calibrate
from snplearn.methods.linear import linear_weights
from snplearn.methods.linear import score as score
from snplearn.methods.logistic.settings import LogisticSettings
from snplearn.methods.results import Fitted
from snplearn.methods.view import View
from snplearn.stats.coding import centred, mean_dosage
from snplearn.stats.linear import with_intercept


def fit(view: View, settings: LogisticSettings) -> Fitted:
    """Importance is the effect per standard deviation of dosage."""
    dosages = view.genotypes_of(view.fit).exact()
    mean = mean_dosage(dosages)
    inputs = centred(dosages, mean).T
    ridge = np.r_[1e-8, np.full(len(mean), settings.ridge)]
    coefficients = view.fit.trait.regress(
        with_intercept(inputs), offset=view.null.offset(view.fit), ridge=ridge
    ).coefficients
    effects = coefficients[1:]
    intercept, slope = calibrate(
        view, effects @ centred(view.genotypes_of(view.validation).exact(), mean)
    )
    weights = linear_weights(mean, intercept, slope * effects, view.fit.trait.unit)
    importance = np.abs(effects) * inputs.std(axis=0)
    return Fitted(view.places, weights, Ranking.by_importance(view.places, importance))
