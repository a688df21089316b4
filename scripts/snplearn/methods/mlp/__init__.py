"""The feed-forward network."""

from snplearn.methods.mlp.settings import MlpSettings
from snplearn.methods.protocols import Model
from snplearn.methods.spec import Fits, Method


def _model() -> Model[MlpSettings]:
    from snplearn.methods.mlp import model

    return model


METHOD = Method(
    settings=MlpSettings,
    wording="a network with hidden layers of {hidden}, after Monk et al. 2021",
    fits=Fits(_model),
    gpu=True,
)
