"""The ranker by adjusted association."""

from snplearn.core.costs import Cost, Workload
from snplearn.core.settings import Section
from snplearn.methods.protocols import Ranker
from snplearn.methods.spec import Method, Ranks


def _ranker() -> Ranker[Section]:
    from snplearn.methods.gwas import ranker

    return ranker


def _cost(work: Workload, _settings: Section) -> Cost:
    return Cost(
        work.billion_calls * (0.5 + 0.5 * work.splits), 0.2 * work.thousand_samples * work.splits
    )


METHOD = Method(
    settings=Section,
    wording="a {regression} score test",
    ranks=Ranks(_ranker, always=True, is_reference=True, by_variants=True),
    cost=_cost,
)
