"""What a ranker, a model and an explainer must offer. A module with these functions is one."""

from typing import TYPE_CHECKING, Protocol

if TYPE_CHECKING:  # the Snakefile imports this, and is spared the libraries
    import pandas as pd

    from snplearn.association.units import Ranking
    from snplearn.core.arrays import Floats, Weights
    from snplearn.core.parallel import Shard
    from snplearn.genotypes.matrix import Genotypes
    from snplearn.methods.results import Explanation, Fitted
    from snplearn.methods.view import View
    from snplearn.pages.page import Page
    from snplearn.pages.tables import Tables


class Ranker[Settings](Protocol):
    def rank(self, views: list[View], settings: Settings, depth: int) -> list[Ranking]:
        """Rank each split's variants. Only the best `depth` need be kept."""


class Scanner[Settings](Protocol):
    """A ranker whose work is too long for one job. What it scans comes back in `view.scanned`."""

    def scan(self, view: View, settings: Settings, step: int, shard: Shard) -> pd.DataFrame:
        """One job's share of one pass."""


class Model[Settings](Protocol):
    def fit(self, view: View, settings: Settings) -> Fitted: ...

    def score(self, weights: Weights, genotypes: Genotypes) -> Floats:
        """Each person's score, from their genotypes at the fit's `places`."""


class Explainer[Settings](Protocol):
    def explain(self, view: View, settings: Settings) -> Explanation:
        """Measure what each variant means to a model, in one split."""

    def summarise(
        self, tables: dict[str, pd.DataFrame], variants: pd.DataFrame, samples: pd.DataFrame
    ) -> dict[str, pd.DataFrame]:
        """Turn the tables of every split, stacked under a `split` column, into those that users read."""


class Figure[Settings](Protocol):
    def describe(self, page: Page, results: Tables, settings: Settings) -> None:
        """Add the method's figures, tables and sentences to the report."""
