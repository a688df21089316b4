"""The config's `outside`."""

from typing import Annotated

from pydantic import Field

from snplearn.core.settings import File, Section, setting

ScoreName = Annotated[str, Field(pattern="^[A-Za-z][A-Za-z0-9_]*$")]


class OutsideGwas(Section):
    summary_statistics: File | None = setting(
        None, "Another study's GWAS. Every model starts from the score that it gives."
    )


class OutsideSettings(OutsideGwas):
    scores: dict[ScoreName, File] = setting(
        {}, "PGS Catalog scoring files, by name. Each becomes a model of that name."
    )
