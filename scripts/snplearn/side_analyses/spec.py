"""How a side analysis describes itself, as the ANALYSIS of its folder's `__init__.py`."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from importlib import import_module
from typing import TYPE_CHECKING, Any, Protocol

from snplearn.core.costs import Cost, Workload
from snplearn.core.settings import Section
from snplearn.methods.settings import Selection

if TYPE_CHECKING:  # the Snakefile imports this, and is spared the libraries
    import pandas as pd

    from snplearn.pages.page import Page
    from snplearn.side_analyses.context import Context


class Analysis[Given](Protocol):
    def run(self, context: Context, settings: Given) -> pd.DataFrame:
        """The table of results. It is empty if the study cannot give one."""


class Drawing(Protocol):
    def draw(self, page: Page, table: pd.DataFrame, source: str) -> None: ...


def _usual_cost(work: Workload, _settings: object) -> Cost:
    return Cost(4 * work.thousand_samples + 10 * work.billion_calls, 30 * work.thousand_samples)


@dataclass(frozen=True, kw_only=True)
class SideAnalysis[Own: Section]:
    settings: type[Own]
    title: str
    needs: str  # what the report asks for when the table is empty
    needs_cases: bool = False
    gpu: bool = False  # heeds the config's `device`
    code: Callable[[], Analysis[Own]]
    figure: Callable[[], Drawing]
    methods: Callable[[Own], Sequence[str]] = lambda _: []  # those whose settings it uses
    selection: Callable[[Own], Selection | None] = lambda _: (
        None
    )  # of a ranking that the study has made
    cost: Callable[[Workload, Own], Cost] = _usual_cost


def analysis_named(name: str) -> SideAnalysis[Any]:
    analysis: SideAnalysis[Any] = import_module(f"snplearn.side_analyses.{name}").ANALYSIS
    return analysis
