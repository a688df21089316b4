"""A published polygenic score. `outside.scores` names its models, so it is not in the registry."""

from snplearn.core.costs import one_pass_cost
from snplearn.core.settings import Section
from snplearn.methods.protocols import Model
from snplearn.methods.spec import Fits, Method


def _model() -> Model[Section]:
    from snplearn.methods.published import model

    return model


METHOD = Method(
    settings=Section,
    wording="a published polygenic score, calibrated on training people",
    fits=Fits(_model, is_published=True),
    cost=one_pass_cost,
)
