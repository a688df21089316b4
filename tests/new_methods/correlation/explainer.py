import numpy as np
import pandas as pd

from snplearn.association.units import Ranking
from snplearn.methods.results import Explanation


def explain(view, settings):
    dosages = pd.DataFrame(view.genotypes_of(view.fit).dosages().T)
    strength = np.nan_to_num(dosages.corrwith(pd.Series(view.null.residual(view.fit))).abs())
    table = pd.DataFrame({"place": view.places, "strength": strength})
    return Explanation({"strength": table}, Ranking.by_importance(view.places, strength))


def summarise(tables, variants, samples):
    means = tables["strength"].groupby("place")[["strength"]].mean()
    return {"correlation": means.join(variants["variant"]).sort_values("strength", ascending=False)}
