"""GenNet, a network of genes and GO terms."""

from snplearn.core.costs import Cost, Workload, scratch_megabytes
from snplearn.methods.gennet.settings import GennetSettings
from snplearn.methods.protocols import Model
from snplearn.methods.spec import Fits, Method


def _model() -> Model[GennetSettings]:
    from snplearn.methods.gennet import model

    return model


def _cost(work: Workload, _settings: GennetSettings) -> Cost:
    return Cost(
        work.splits * (1 + 60 * work.billion_calls),
        800 + 250 * min(work.billion_calls, 5) + 1500 * work.million_variants,
        work.splits * 80 * work.million_variants + scratch_megabytes(work.billion_calls),
    )


METHOD = Method(
    settings=GennetSettings,
    wording="a sparse network of genes and Gene Ontology terms, after Bracher-Smith et al. 2025",
    fits=Fits(_model),
    cost=_cost,
    needs_ontology=True,
)
