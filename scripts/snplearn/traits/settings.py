"""The config's `phenotypes`, `splits` and the columns of `traits`."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Annotated, Literal, NamedTuple, Self

from pydantic import Field, model_validator

from snplearn.core.errors import InputError
from snplearn.core.settings import (
    AnyCase,
    Auto,
    Count,
    Distinct,
    InnerShare,
    OneOrMore,
    Positive,
    Section,
    Text,
    setting,
)
from snplearn.samples.settings import SheetSettings
from snplearn.traits.kinds import CASE_CONTROL, QUANTITATIVE, TIME_TO_EVENT, Kind

_KEYS = {
    CASE_CONTROL: ("status", "case", "control"),
    QUANTITATIVE: ("value",),
    TIME_TO_EVENT: ("time", "event", "case", "control"),
}
Covariates = Annotated[OneOrMore[Text], Distinct]


class StatusColumns(Section):
    status: Text | None = setting(None, "The column that says who is a case.")
    case: OneOrMore[Text] | None = setting(
        None, "The value, or values, that mean a case.", min_length=1
    )
    control: OneOrMore[Text] | None = setting(
        None, "The value, or values, that mean a control.", min_length=1
    )


class TraitColumns(StatusColumns):
    value: Text | None = setting(None, "The column of a quantitative trait.")
    time: Text | None = setting(
        None, "The column of the time of an event, or else of the last visit, such as age."
    )
    event: Text | None = setting(
        None, "With `time`: the column whose `case` is the event, and whose `control` is none."
    )
    entry: Text | None = setting(
        None, "With `time`: the column of the time from which a person was at risk."
    )

    @property
    def kind(self) -> Kind:
        return next((kind for kind, keys in _KEYS.items() if getattr(self, keys[0])), CASE_CONTROL)

    @model_validator(mode="after")
    def _is_of_one_kind(self) -> Self:
        given = [key for key in TraitColumns.model_fields if getattr(self, key)]
        if not {"status", "value", "time"} & set(given):
            raise ValueError("it needs a `status`, a `value`, or a `time` and an `event`")
        needed = _KEYS[self.kind]
        for key in given:
            if key not in needed and (key, self.kind) != ("entry", TIME_TO_EVENT):
                raise ValueError(f"`{key}` does not go with `{needed[0]}`. Remove one")
        for key in needed:
            if key not in given:
                raise ValueError(f"`{key}` is required. Fill it in")
        return self


class TraitSettings(NamedTuple):
    """One trait, and the table that holds it."""

    key: str  # of its place in the config
    sheet: SheetSettings
    columns: TraitColumns
    covariates: Sequence[str] = ()

    @property
    def kind(self) -> Kind:
        return self.columns.kind

    def column(self, key: str) -> str:
        name: str = getattr(self.columns, key)
        return name

    @property
    def used_columns(self) -> list[str | None]:
        return [*self.outcome_columns, self.columns.entry, *self.covariates]

    @property
    def outcome_columns(self) -> list[str]:
        return [self.column(key) for key in _KEYS[self.kind] if key not in ("case", "control")]


@contextmanager
def about_trait(trait: TraitSettings) -> Iterator[None]:
    """Make an error say which of several traits it is about."""
    try:
        yield
    except InputError as error:
        if trait.key == "phenotypes" or trait.key in str(error):
            raise
        raise InputError(f"{trait.key}: {error}") from error


class PhenotypeSettings(StatusColumns, SheetSettings):
    covariates: Covariates = setting(
        [], "Columns to adjust every trait for. Text makes categories."
    )
    onset_age: Text | None = setting(None, "The column of age at onset.")
    pathology: Text | None = setting(
        None, "The column of a numeric measure of pathology, such as Braak stage."
    )
    apoe: Text | None = setting(
        None,
        "The column of lab-typed APOE genotypes, such as e3/e4, or of the count of e4. They "
        "fill the APOE variants.",
    )

    @property
    def outcomes(self) -> dict[str, str]:
        """The columns that genetic risk is regressed on, by their keys."""
        columns = {"onset_age": self.onset_age, "pathology": self.pathology}
        return {key: column for key, column in columns.items() if column}


class SplitSettings(Section):
    count: Count = setting(4, "How many splits to draw.", le=10_000)
    test_fraction: InnerShare = setting(0.3, "The share of people to test.")
    test_size: Count | None = setting(
        None, "The number of people to test, in place of `test_fraction`."
    )
    train_size: Count | None = setting(
        None, "The number of training people, validation included. If unset, all who can."
    )
    validation_fraction: Positive = setting(
        0.15, "The share of training people kept for tuning.", le=0.5
    )
    by: Annotated[Literal["person", "cohort"], AnyCase] = setting(
        "person", "`cohort` holds out whole cohorts."
    )
    balance: bool = setting(
        False,
        "Train on as many cases as controls in each cohort. Cohorts too small or too one-sided for "
        "that are left out. Other kinds of trait ignore it.",
    )
    max_kinship: Annotated[Positive, Field(le=0.5)] | Auto | None = setting(
        "auto",
        "People more closely related than this stay on one side. `auto` reaches first cousins where the "
        "variants can tell them, and cuts a family that is too large to keep whole. `null` skips the "
        "search for relatives and duplicates.",
    )
    column: Text | None = setting(
        None, "A phenotype column of `train` and `test`, for one fixed split."
    )

    @property
    def most(self) -> int:
        """How many splits there can be. Whole-cohort splits may be fewer."""
        return 1 if self.column else self.count
