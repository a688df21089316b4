"""The config's `phenotypes` and `splits`."""

from typing import Annotated, Literal

from pydantic import Field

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


class TraitSettings(SheetSettings):
    status: Text = setting(..., "The column that says who is a case.")
    case: OneOrMore[Text] = setting(..., "The value, or values, that mean a case.", min_length=1)
    control: OneOrMore[Text] = setting(
        ..., "The value, or values, that mean a control.", min_length=1
    )


class DesignSettings(TraitSettings):
    covariates: Annotated[OneOrMore[Text], Distinct] = setting(
        [], "Columns to adjust for. Text makes categories."
    )


class PhenotypeSettings(DesignSettings):
    onset_age: Text | None = setting(None, "The column of age at onset.")
    pathology: Text | None = setting(
        None, "The column of a numeric measure of pathology, such as Braak stage."
    )
    apoe: Text | None = setting(
        None,
        "The column of lab-typed APOE genotypes, such as e3/e4. They fill the two APOE variants.",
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
        "that are left out.",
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
