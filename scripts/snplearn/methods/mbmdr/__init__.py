"""Model-based multifactor dimensionality reduction."""

from snplearn.core.costs import one_pass_cost
from snplearn.methods.mbmdr.settings import MbmdrSettings
from snplearn.methods.protocols import Model
from snplearn.methods.spec import Fits, Method


def _model() -> Model[MbmdrSettings]:
    from snplearn.methods.mbmdr import model

    return model


METHOD = Method(
    settings=MbmdrSettings,
    wording="model-based multifactor dimensionality reduction, after Bracher-Smith et al. 2025",
    fits=Fits(_model),
    cost=one_pass_cost,
)
