"""A gene burden as a saved model describes it, so that any cohort's own variants can count."""

from pydantic import BaseModel

from snplearn.annotation.settings import Mask


class Burden(BaseModel, frozen=True):
    """Whether a person carries any variant of a gene that the mask selects."""

    gene: str
    mask: Mask
    max_maf: float
    # What counts is left unlisted, as a variant that few people have would point to them.
    too_common: list[str]
