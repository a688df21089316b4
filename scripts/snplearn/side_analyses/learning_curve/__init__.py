"""Test results by the number of training people."""

from snplearn.side_analyses.learning_curve.settings import LearningCurveSettings
from snplearn.side_analyses.spec import Analysis, Drawing, SideAnalysis


def _code() -> Analysis[LearningCurveSettings]:
    from snplearn.side_analyses.learning_curve import analysis

    return analysis


def _figure() -> Drawing:
    from snplearn.side_analyses.learning_curve import figure

    return figure


ANALYSIS = SideAnalysis(
    settings=LearningCurveSettings,
    title="Would more people help?",
    needs="training people",
    code=_code,
    figure=_figure,
    methods=lambda _: ["mlp"],
)
