"""The random forest."""

from snplearn.core.costs import heavy_cost
from snplearn.methods.forest.settings import ForestSettings
from snplearn.methods.protocols import Model
from snplearn.methods.spec import Fits, Method


def _model() -> Model[ForestSettings]:
    from snplearn.methods.forest import model

    return model


METHOD = Method(
    settings=ForestSettings,
    wording="a random forest of {trees} trees of depth {depth}",
    fits=Fits(_model),
    cost=heavy_cost,
    gpu=True,
)
