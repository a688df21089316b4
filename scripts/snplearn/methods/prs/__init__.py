"""The polygenic score."""

from snplearn.core.costs import Cost, Workload, scratch_megabytes
from snplearn.methods.protocols import Model
from snplearn.methods.prs.settings import PrsSettings
from snplearn.methods.spec import Fits, Method


def _model() -> Model[PrsSettings]:
    from snplearn.methods.prs import model

    return model


def _cost(work: Workload, _settings: PrsSettings) -> Cost:
    memory = (
        250 * min(work.billion_calls, 4) + 3 * work.thousand_samples + 1000 * work.million_variants
    )
    return Cost(
        work.splits * 14 * work.billion_calls,
        memory,
        work.splits * 60 * work.million_variants + scratch_megabytes(work.billion_calls),
    )


METHOD = Method(
    settings=PrsSettings,
    wording="a variational Bayes polygenic score, after Bracher-Smith et al. 2025",
    fits=Fits(_model, linear=True, exported=True),
    cost=_cost,
)
