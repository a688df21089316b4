"""The config's `top_sweep`."""

from typing import Annotated, Literal

from snplearn.core.settings import AnyCase, Count, Distinct, OneOrMore, Section, setting
from snplearn.methods.settings import Select


class TopSweepSettings(Section):
    select: Select = "swat"
    sizes: OneOrMore[Count] = setting(
        [100, 200, 300, 400, 500, 1000, 2000, 3000, 4000, 5000, 10000],
        "How many of its best variants to try.",
        min_length=1,
    )
    models: Annotated[
        OneOrMore[
            Annotated[Literal["cnn", "xgboost", "forest", "mlp", "logistic", "stepwise"], AnyCase]
        ],
        Distinct,
    ] = setting(["cnn", "xgboost", "forest"], "The models to compare.", min_length=1)
    splits: Count = setting(10, "The most splits to use.")
