"""The stack of the other models."""

from snplearn.core.costs import one_pass_cost
from snplearn.methods.ensemble.settings import EnsembleSettings
from snplearn.methods.protocols import Model
from snplearn.methods.spec import Fits, Method


def _model() -> Model[EnsembleSettings]:
    from snplearn.methods.ensemble import model

    return model


METHOD = Method(
    settings=EnsembleSettings,
    wording="a non-negative stack of the other models",
    fits=Fits(_model, stacks=True),
    cost=one_pass_cost,
)
