"""SWAT-CNN (Jo et al. 2022): find promising fragments of the genome, then slide windows over them."""

from snplearn.core.costs import Cost, Workload
from snplearn.methods.protocols import Explainer, Figure, Ranker, Scanner
from snplearn.methods.spec import Explains, Method, Ranks
from snplearn.methods.swat.settings import SwatSettings


def _ranker() -> Ranker[SwatSettings]:
    from snplearn.methods.swat import ranker

    return ranker


def _scanner() -> Scanner[SwatSettings]:
    from snplearn.methods.swat import scanner

    return scanner


def _explainer() -> Explainer[SwatSettings]:
    from snplearn.methods.swat import explainer

    return explainer


def _figure() -> Figure[SwatSettings]:
    from snplearn.methods.swat import figure

    return figure


def _cost(work: Workload, settings: SwatSettings) -> Cost:
    windows = 2.6 * work.size.variants / settings.window + 80 * settings.fewest_kept
    return Cost(work.splits * windows * work.thousand_samples * 0.002, 500)


METHOD = Method(
    settings=SwatSettings,
    wording="convolutional networks on sliding windows of {window} variants, after Jo et al. 2022",
    ranks=Ranks(_ranker, scanner=_scanner, passes=3),
    explains=Explains(
        _explainer, tables=("swat", "swat_fragments"), track="phenotype influence score (PIS)"
    ),
    figure=_figure,
    hint="Add swat to `scores` to scan the genome with a network on each run of variants.",
    cost=_cost,
    gpu=True,
)
