"""The kinds of trait, and the names of things in each. The Snakefile imports this, so it is light."""

import math
from collections.abc import Container
from typing import Any, NamedTuple


class Kind(NamedTuple):
    name: str
    columns: tuple[str, ...]  # that hold the trait in tables
    noun: str
    regression: str
    measure: str  # of a score, as columns name it
    measure_label: str
    chance: float  # the measure of a score that knows nothing
    comparison: tuple[
        str, ...
    ]  # the columns that set two scores against each other: a gap, its p and any more
    effect: str  # of a variant, as columns name it
    no_effect: float
    score: str  # what a model's output is
    centred_score: str  # netSNP's classifier value
    high_and_low: tuple[str, str]  # the people on each side of the average
    mean: str  # of a group of people, as columns name it

    @property
    def headline(self) -> str:
        return f"{self.measure}_adjusted"

    @property
    def effect_label(self) -> str:
        return self.effect.replace("_", " ")

    def shown(self, effect: Any) -> Any:
        """An effect on the score, as tables give it: as a ratio, or as it is."""
        return math.e**effect if self.no_effect else effect

    @property
    def has_cases(self) -> bool:
        return self == CASE_CONTROL


CASE_CONTROL = Kind(
    name="case-control",
    columns=("status",),
    noun="status",
    regression="logistic",
    measure="auc",
    measure_label="AUC",
    chance=0.5,
    comparison=("auc_difference", "delong_p", "only_model_right", "only_other_right", "mcnemar_p"),
    effect="odds_ratio",
    no_effect=1,
    score="log odds",
    centred_score="classifier value",
    high_and_low=("cases", "controls"),
    mean="case_share",
)
QUANTITATIVE = Kind(
    name="quantitative",
    columns=("value",),
    noun="the trait",
    regression="linear",
    measure="r2",
    measure_label="R²",
    chance=0,
    comparison=("r2_difference", "p"),
    effect="beta",
    no_effect=0,
    score="the trait's value",
    centred_score="centred prediction",
    high_and_low=("above average", "below average"),
    mean="mean_value",
)
TIME_TO_EVENT = Kind(
    name="time-to-event",
    columns=("time", "event", "entry"),
    noun="the time to event",
    regression="Cox",
    measure="c_index",
    measure_label="C-index",
    chance=0.5,
    comparison=("c_index_difference", "p"),
    effect="hazard_ratio",
    no_effect=1,
    score="the log hazard ratio",
    centred_score="log hazard ratio",
    high_and_low=("early event", "late or none"),
    mean="excess_events",
)
KINDS = {kind.name: kind for kind in (CASE_CONTROL, QUANTITATIVE, TIME_TO_EVENT)}


def kind_in(columns: Container[str]) -> Kind:
    """Of a table that holds a trait, measures of a score, or effects."""
    return next(
        kind
        for kind in KINDS.values()
        if any(name in columns for name in (kind.columns[0], kind.headline, kind.effect))
    )
