"""The config's `gennet`."""

from typing import Annotated

from pydantic import Field

from snplearn.core.settings import Count, NotNegative, OneOrMore, Positive, setting
from snplearn.methods.settings import CommonOnly


class GennetSettings(CommonOnly):
    batch: OneOrMore[Annotated[Count, Field(multiple_of=256)]] = setting(
        [256, 1024], "Batch sizes to try.", min_length=1
    )
    rate: OneOrMore[Positive] = setting([0.001, 0.01], "Learning rates to try.", min_length=1)
    lasso: OneOrMore[NotNegative] = setting(
        [2, 4], "Strengths to try of the lasso on variants, in standard errors.", min_length=1
    )
    epochs: Count = setting(100, "The most epochs.")
    patience: Count = setting(10, "Stop after this many epochs with no gain on validation people.")
