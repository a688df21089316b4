"""The config's `predict`."""

from typing import Annotated, Literal, NamedTuple

from pydantic import BeforeValidator

from snplearn.core.settings import (
    AnyCase,
    Auto,
    Build,
    File,
    InnerShare,
    OneOrMore,
    Section,
    Share,
    Text,
    setting,
)
from snplearn.samples.settings import VisitSettings
from snplearn.traits.settings import TraitSettings


class NewPhenotypes(Section):
    """The keys of `phenotypes`, with no defaults of their own, and `age`."""

    file: File
    id: Text | None = None
    status: Text | None = None
    case: OneOrMore[Text] | None = None
    control: OneOrMore[Text] | None = None
    cohort: OneOrMore[Text] | None = None
    covariates: OneOrMore[Text] | None = None
    sex: Text | None = None
    missing: OneOrMore[Text] | None = None
    visit: VisitSettings | None = None
    onset_age: Text | None = None
    pathology: Text | None = None
    apoe: Text | None = None
    age: Text | None = setting(
        None, "The column of age now, for risk by age. If unset: a column named age."
    )


PathOrKeys = BeforeValidator(lambda value: {"file": value} if isinstance(value, str) else value)


class PredictSettings(Section):
    genotypes: OneOrMore[Text] | None = setting(
        None, "The new cohort's files, in the forms of `genotypes`.", min_length=1
    )
    models: Text | None = setting(None, "A folder of saved models. If unset, this run's.")
    consequences: OneOrMore[File] = setting(
        [],
        "The new cohort's, in the forms of `annotation.consequences`, for models with gene burdens. "
        "If unset, those in its genotype files, or else the study's.",
    )
    build: Build | None = setting(
        None,
        "The new cohort's build. If unset, what its files show. Another is lifted, or matched by rsID.",
    )
    absent: Annotated[Literal["missing", "reference"], AnyCase] = setting(
        "missing",
        "What a variant counts as when the files lack it. `reference` suits a sequencing VCF that "
        "lists only non-reference sites.",
    )
    min_overlap: Share | Auto = setting(
        "auto",
        "The share of a model's variance that the variants found must carry. `auto` is 0.5, but 0.01 where "
        "the files have 40% of all the models' variants.",
    )
    prevalence: InnerShare = setting(0.1, "Of the disease where the new people come from.")
    phenotypes: Annotated[NewPhenotypes, PathOrKeys] | None = setting(
        None,
        "The new cohort's table, for outside validation, typed APOE and risk by age. A path, or these keys; "
        "unset ones are as in "
        "`phenotypes`.",
    )

    def for_listing(self) -> PredictSettings:
        """Only what decides which variants the new cohort has, so that other edits refit no model."""
        return PredictSettings.model_construct(
            build=self.build, absent=self.absent, phenotypes=self.phenotypes
        )


class ValidationSettings(NamedTuple):
    study: TraitSettings
    traits: list[TraitSettings]  # all of the study's
    pcs: int
    max_kinship: float | str | None
