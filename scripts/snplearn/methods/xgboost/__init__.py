"""Gradient-boosted trees."""

from snplearn.core.costs import heavy_cost
from snplearn.methods.protocols import Model
from snplearn.methods.spec import Fits, Method
from snplearn.methods.xgboost.settings import XgboostSettings


def _model() -> Model[XgboostSettings]:
    from snplearn.methods.xgboost import model

    return model


METHOD = Method(
    settings=XgboostSettings,
    wording="gradient-boosted trees tuned over {draws} random settings, after Bracher-Smith et al. 2025",
    fits=Fits(_model),
    cost=heavy_cost,
    gpu=True,
)
