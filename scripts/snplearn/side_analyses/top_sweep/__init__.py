"""Test results by the number of variants that a model uses."""

from snplearn.core.costs import Cost, Workload
from snplearn.methods.settings import Selection
from snplearn.side_analyses.spec import Analysis, Drawing, SideAnalysis
from snplearn.side_analyses.top_sweep.settings import TopSweepSettings


def _code() -> Analysis[TopSweepSettings]:
    from snplearn.side_analyses.top_sweep import analysis

    return analysis


def _figure() -> Drawing:
    from snplearn.side_analyses.top_sweep import figure

    return figure


def _cost(work: Workload, settings: TopSweepSettings) -> Cost:
    calls = sum(work._replace(top=top).million_chosen_calls for top in settings.sizes)
    return Cost(min(work.splits, settings.splits) * 4 * calls, 25 * calls)


ANALYSIS = SideAnalysis(
    settings=TopSweepSettings,
    title="How many variants should a model use?",
    needs="ranked variants",
    gpu=True,
    code=_code,
    figure=_figure,
    methods=lambda settings: settings.models,
    selection=lambda settings: Selection(settings.select, 1, max(settings.sizes)),
    cost=_cost,
)
