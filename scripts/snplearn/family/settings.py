"""The config's `family_risk`."""

from typing import Annotated, Literal, Self

from pydantic import model_validator

from snplearn.core.settings import (
    AnyCase,
    File,
    InnerShare,
    Positive,
    Section,
    Share,
    Text,
    setting,
)


class FamilySettings(Section):
    pedigree: File | None = setting(None, "A table with one row per relative.")
    subject: Text | None = setting(
        None,
        "Whose risk is wanted. If unset: the person called `subject`, or the only one with no child.",
    )
    validation: File | None = setting(
        None, "A table of many families or unrelated people, in which to test the predictions."
    )
    mode: Annotated[Literal["default", "paper"], AnyCase] = setting(
        "default", "`default` agrees with population studies; `paper` gives the published numbers."
    )
    e4_frequency: InnerShare = setting(0.137, "Of the allele in the population.")
    other_causes: Share = setting(
        0.2, "The chance that a relative's record is a wrong diagnosis or has another cause."
    )
    polygenic_sd: Positive = setting(
        1.5,
        "Of the inherited log hazard beside APOE. It is set to give the published risks of relatives.",
        le=2,
    )
    score_ratio: Positive = setting(
        1.35, "The hazard ratio per SD of a pedigree's `polygenic` column, beside APOE.", ge=1
    )
    incidence: File | None = setting(
        None,
        "For another disease: a table of `age`, `men` and `women`, with new cases a year per 100,000 from "
        "each age on. APOE and the risk factors then have no effect.",
    )

    @model_validator(mode="after")
    def _paper_is_of_alzheimers(self) -> Self:
        if self.incidence and self.mode == "paper":
            raise ValueError("`mode: paper` has its own curves. Remove it, or `incidence`")
        return self
