"""Whether the classifier's variants give the cohort away."""

from snplearn.side_analyses.cohort_check.settings import CohortCheckSettings
from snplearn.side_analyses.spec import Analysis, Drawing, SideAnalysis


def _code() -> Analysis[CohortCheckSettings]:
    from snplearn.side_analyses.cohort_check import analysis

    return analysis


def _figure() -> Drawing:
    from snplearn.side_analyses.cohort_check import figure

    return figure


ANALYSIS = SideAnalysis(
    settings=CohortCheckSettings,
    title="Can the cohort be guessed?",
    needs="`phenotypes.cohort`, with two cohorts",
    code=_code,
    figure=_figure,
    methods=lambda _: ["mlp"],
)
