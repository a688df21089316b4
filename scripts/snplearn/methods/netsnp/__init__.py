"""netSNP, which measures each variant by a network's output."""

from snplearn.core.costs import Cost, Workload
from snplearn.methods.netsnp.settings import NetsnpSettings
from snplearn.methods.protocols import Explainer, Figure
from snplearn.methods.spec import Explains, Method


def _explainer() -> Explainer[NetsnpSettings]:
    from snplearn.methods.netsnp import explainer

    return explainer


def _figure() -> Figure[NetsnpSettings]:
    from snplearn.methods.netsnp import figure

    return figure


def _cost(work: Workload, settings: NetsnpSettings) -> Cost:
    slower = 200 if settings.from_scratch else 1
    return Cost(
        work.splits * (0.5 + 0.04 * work.million_chosen_calls) * slower, 30 * work.thousand_samples
    )


_BURDENS = {
    "risk_count": "Risk targets carried",
    "protective_count": "Protective targets carried",
    "risk_weighted": "Risk targets, by DIF",
    "protective_weighted": "Protective targets, by DIF",
}


METHOD = Method(
    settings=NetsnpSettings,
    wording="the shift in a network's output with each variant's genotype, after Monk et al. 2021",
    explains=Explains(
        _explainer,
        tables=("netsnp", "netsnp_spread", "netsnp_apoe"),
        predictors=_BURDENS
        | {f"known_{key}": f"{label} (known loci)" for key, label in _BURDENS.items()},
        drawn_predictors=("risk_weighted", "protective_weighted"),
    ),
    figure=_figure,
    hint="Add netsnp to `scores` to see how far each variant moves a network's output.",
    cost=_cost,
    gpu=True,
)
