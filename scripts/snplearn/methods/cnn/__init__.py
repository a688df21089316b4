"""The convolutional classifier."""

from snplearn.core.costs import Cost, Workload, heavy_cost
from snplearn.methods.cnn.settings import CnnSettings
from snplearn.methods.protocols import Model
from snplearn.methods.spec import Fits, Method


def _model() -> Model[CnnSettings]:
    from snplearn.methods.cnn import model

    return model


def _cost(work: Workload, _settings: CnnSettings) -> Cost:
    return heavy_cost(work)._replace(megabytes=25 * work.million_chosen_calls)


METHOD = Method(
    settings=CnnSettings,
    wording="a convolutional network with kernel {kernel}, after Jo et al. 2022",
    fits=Fits(_model),
    cost=_cost,
    gpu=True,
)
