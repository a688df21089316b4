"""The config's `learning_curve`."""

from typing import Annotated

from pydantic import Field

from snplearn.core.settings import Count, OneOrMore, Positive, Section, setting


class LearningCurveSettings(Section):
    splits: Count = setting(5, "The most splits to use.")
    shares: OneOrMore[Annotated[Positive, Field(le=1)]] = setting(
        [0.125, 0.25, 0.5, 0.75, 1], "The shares of the training people to try.", min_length=1
    )
