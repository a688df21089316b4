import numpy as np

from snplearn.association.units import Ranking
from snplearn.methods.results import Fitted


def fit(view, settings):
    best = view.places[:1]
    dosage = np.nan_to_num(view.genotypes_of(view.fit, best).dosages()[0])
    sign = np.sign(np.cov(dosage, view.null.residual(view.fit))[:1, 1])
    return Fitted(
        best,
        {"sign": sign, "mean": dosage.mean(keepdims=True)},
        Ranking.by_importance(best, np.ones(1)),
    )


def score(weights, genotypes):
    return weights["sign"] * np.nan_to_num(genotypes.dosages()[0] - weights["mean"])
