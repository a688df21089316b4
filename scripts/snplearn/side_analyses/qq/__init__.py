"""Fisher p-values against those of shuffled labels."""

from snplearn.side_analyses.qq.settings import QqSettings
from snplearn.side_analyses.spec import Analysis, Drawing, SideAnalysis


def _code() -> Analysis[QqSettings]:
    from snplearn.side_analyses.qq import analysis

    return analysis


def _figure() -> Drawing:
    from snplearn.side_analyses.qq import figure

    return figure


ANALYSIS = SideAnalysis(
    settings=QqSettings,
    title="Real against shuffled labels",
    needs="variants that vary",
    needs_cases=True,
    code=_code,
    figure=_figure,
)
