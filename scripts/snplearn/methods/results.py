"""What a model and an explainer give back for one split. A ranker gives a `Ranking`."""

from dataclasses import dataclass, field

import pandas as pd

from snplearn.association.units import Ranking
from snplearn.core.arrays import Floats, Indices, Weights


@dataclass(frozen=True)
class Fitted:
    places: Indices  # the variants that `score` will be given, in order
    weights: Weights  # all that `score` needs
    importance: Ranking = field(default_factory=Ranking)
    validation_scores: Floats | None = None  # with any outside part; needed if a refit saw them
    parts: dict[str, Floats] = field(default_factory=dict)  # of a summed score, for the test people


@dataclass(frozen=True)
class Explanation:
    tables: dict[str, pd.DataFrame]  # for the explainer's own `summarise`
    importance: Ranking = field(default_factory=Ranking)
    predictors: pd.DataFrame | None = (
        None  # by test `person`: measures of risk to regress outcomes on
    )
