"""Logistic regression on the best variants."""

from snplearn.methods.logistic.settings import LogisticSettings
from snplearn.methods.protocols import Model
from snplearn.methods.spec import Fits, Method


def _model() -> Model[LogisticSettings]:
    from snplearn.methods.logistic import model

    return model


METHOD = Method(
    settings=LogisticSettings,
    wording="{regression} regression",
    fits=Fits(_model, linear=True, is_reference=True),
)
