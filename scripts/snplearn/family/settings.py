"""The config's `family_risk`."""

from typing import Annotated, Literal

from snplearn.core.settings import AnyCase, File, InnerShare, Section, Share, Text, setting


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
        "default", "`default` is exact inference; `paper` gives the published numbers."
    )
    e4_frequency: InnerShare = setting(0.137, "Of the allele in the population.")
    other_causes: Share = setting(
        0.2, "The chance that a relative's record is a wrong diagnosis or has another cause."
    )
