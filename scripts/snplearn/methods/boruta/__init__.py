"""SHAP values and Boruta's test, which explain the boosted trees."""

from snplearn.core.costs import heavy_cost
from snplearn.methods.boruta.settings import BorutaSettings
from snplearn.methods.protocols import Explainer, Figure
from snplearn.methods.spec import Explains, Method


def _explainer() -> Explainer[BorutaSettings]:
    from snplearn.methods.boruta import explainer

    return explainer


def _figure() -> Figure[BorutaSettings]:
    from snplearn.methods.boruta import figure

    return figure


METHOD = Method(
    settings=BorutaSettings,
    wording="SHAP values of the boosted trees against shuffled copies, after Bracher-Smith et al. 2025",
    explains=Explains(
        _explainer,
        tables=("boruta", "shap_values", "shap_interactions", "shap_umap"),
        builds_on=("xgboost",),
    ),
    figure=_figure,
    hint="Add xgboost to `models` for SHAP importance, Boruta and SHAP interactions.",
    cost=heavy_cost,
)
