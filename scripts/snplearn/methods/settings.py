"""Settings that several methods have."""

from typing import Annotated, NamedTuple

from pydantic import Field

from snplearn.core.settings import Count, Name, OneOrMore, Section, Share, setting

DEFAULT_RANKER = "gwas"

Select = Annotated[Name, Field(description="The ranker that chooses the variants.")]
Top = Annotated[Count, Field(description="How many of its best variants to use.")]
Hidden = Annotated[OneOrMore[Count], Field(min_length=1, description="Units per hidden layer.")]
Patience = Annotated[
    Count, Field(description="Stop after this many steps with no gain on validation people.")
]


class Selecting(Section):
    """Settings of a method that takes a ranker's best variants."""

    select: Select = DEFAULT_RANKER
    top: Top = 50


class Screened(Selecting):
    """Settings of a method that can use pairs and non-additive effects too."""

    select: Select = "screen"
    top: Top = 1000


class CommonOnly(Section):
    """Settings of a method that cannot run without common variants."""

    min_maf: Share = setting(0.01, "The lowest minor allele frequency to use.")


class Selection(NamedTuple):
    ranker: str
    first: int  # ranks, from 1
    last: int
