"""The ranker by Fisher's exact test."""

from snplearn.core.costs import Cost, Workload
from snplearn.core.settings import Section
from snplearn.methods.protocols import Figure, Ranker
from snplearn.methods.spec import Method, Ranks


def _ranker() -> Ranker[Section]:
    from snplearn.methods.fisher import ranker

    return ranker


def _figure() -> Figure[Section]:
    from snplearn.methods.fisher import figure

    return figure


def _cost(work: Workload, _settings: Section) -> Cost:
    return Cost(work.billion_calls * (0.2 + 0.01 * work.splits))


METHOD = Method(
    settings=Section,
    wording="Fisher's exact test",
    ranks=Ranks(_ranker, always=True, adjusted=False, by_variants=True, table="fisher_top"),
    figure=_figure,
    cost=_cost,
    needs_cases=True,
)
