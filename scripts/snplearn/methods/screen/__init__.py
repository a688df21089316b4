"""The ranker of variants and pairs, additive or not."""

from snplearn.core.costs import Cost, Workload
from snplearn.methods.protocols import Figure, Ranker
from snplearn.methods.screen.settings import ScreenSettings
from snplearn.methods.spec import Method, Ranks


def _ranker() -> Ranker[ScreenSettings]:
    from snplearn.methods.screen import ranker

    return ranker


def _figure() -> Figure[ScreenSettings]:
    from snplearn.methods.screen import figure

    return figure


def _cost(work: Workload, settings: ScreenSettings) -> Cost:
    samples, variants = work.size
    pairs = min(variants**2 / 2, settings.pair_budget)
    paired_calls = min(variants, 5 * pairs / max(variants, 1)) * samples
    seconds = 2 * work.billion_calls + pairs / 1e9 * (3 + work.thousand_samples)
    return Cost(work.splits * seconds, 300 + 170 * paired_calls / 1e9 + 100 * work.million_variants)


METHOD = Method(
    settings=ScreenSettings,
    wording="additive, genotypic and pairwise scans",
    ranks=Ranks(_ranker, always=True),
    figure=_figure,
    cost=_cost,
)
