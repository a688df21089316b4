"""The config's `predict`."""

from typing import Annotated, Literal, NamedTuple

from pydantic import BeforeValidator

from snplearn.core.settings import (
    AnyCase,
    Build,
    File,
    InnerShare,
    OneOrMore,
    Section,
    Share,
    Text,
    setting,
)
from snplearn.traits.settings import TraitSettings


class NewPhenotypes(Section):
    file: File
    id: Text | None = None
    status: Text | None = None
    case: OneOrMore[Text] | None = None
    control: OneOrMore[Text] | None = None
    cohort: OneOrMore[Text] | None = None
    covariates: OneOrMore[Text] | None = None
    sex: Text | None = None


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
        None, "The new cohort's build, to check against the models'. If unset, `build`."
    )
    absent: Annotated[Literal["missing", "reference"], AnyCase] = setting(
        "missing",
        "What a variant counts as when the files lack it. `reference` suits a sequencing VCF that "
        "lists only non-reference sites.",
    )
    min_overlap: Share = setting(0.5, "The share of a model's variants that must be found.")
    prevalence: InnerShare = setting(0.1, "Of the disease where the new people come from.")
    phenotypes: Annotated[NewPhenotypes, PathOrKeys] | None = setting(
        None,
        "The new cohort's table, for outside validation. A path, or these keys; unset ones are as in "
        "`phenotypes`.",
    )


class ValidationSettings(NamedTuple):
    study: TraitSettings
    is_optional: bool  # as one of several traits is
    new: NewPhenotypes
    absent: str
    pcs: int
    max_kinship: float | str | None
