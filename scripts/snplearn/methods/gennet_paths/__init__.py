"""The explainer of GenNet."""

from snplearn.core.settings import Section
from snplearn.methods.protocols import Explainer, Figure
from snplearn.methods.spec import Explains, Method


def _explainer() -> Explainer[Section]:
    from snplearn.methods.gennet_paths import explainer

    return explainer


def _figure() -> Figure[Section]:
    from snplearn.methods.gennet_paths import figure

    return figure


METHOD = Method(
    settings=Section,
    wording="the importance of GenNet's paths",
    explains=Explains(_explainer, tables=("gennet_paths",), builds_on=("gennet",), nominates=False),
    figure=_figure,
    needs_ontology=True,
)
