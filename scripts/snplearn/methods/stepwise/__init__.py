"""Stepwise regression with dominance and pair terms."""

from snplearn.core.costs import heavy_cost
from snplearn.methods.protocols import Model
from snplearn.methods.spec import Fits, Method
from snplearn.methods.stepwise.settings import StepwiseSettings


def _model() -> Model[StepwiseSettings]:
    from snplearn.methods.stepwise import model

    return model


METHOD = Method(
    settings=StepwiseSettings,
    wording="stepwise {regression} regression with dominance and pair terms",
    fits=Fits(_model, takes_burdens=True),
    cost=heavy_cost,
)
