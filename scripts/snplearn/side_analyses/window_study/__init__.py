"""Kinds of network on windows of several widths."""

from snplearn.methods.settings import Selection
from snplearn.side_analyses.spec import Analysis, Drawing, SideAnalysis
from snplearn.side_analyses.window_study.settings import WindowStudySettings


def _code() -> Analysis[WindowStudySettings]:
    from snplearn.side_analyses.window_study import analysis

    return analysis


def _figure() -> Drawing:
    from snplearn.side_analyses.window_study import figure

    return figure


ANALYSIS = SideAnalysis(
    settings=WindowStudySettings,
    title="Which network, on how wide a window?",
    needs="common variants",
    gpu=True,
    code=_code,
    figure=_figure,
    methods=lambda _: ["swat"],
    selection=lambda settings: None if settings.region else Selection(settings.select, 1, 1),
)
