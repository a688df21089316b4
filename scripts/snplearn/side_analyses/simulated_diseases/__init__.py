"""Made-up diseases on the real genotypes."""

from snplearn.side_analyses.simulated_diseases.settings import SimulatedDiseasesSettings
from snplearn.side_analyses.spec import Analysis, Drawing, SideAnalysis


def _code() -> Analysis[SimulatedDiseasesSettings]:
    from snplearn.side_analyses.simulated_diseases import analysis

    return analysis


def _figure() -> Drawing:
    from snplearn.side_analyses.simulated_diseases import figure

    return figure


ANALYSIS = SideAnalysis(
    settings=SimulatedDiseasesSettings,
    title="Made-up diseases",
    needs="two chromosomes, and variants near the frequencies 0.147 and 0.076",
    code=_code,
    figure=_figure,
    methods=lambda _: ["netsnp"],
)
