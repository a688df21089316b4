"""The config's `swat`."""

from typing import Annotated, Literal

from snplearn.core.settings import AnyCase, Count, Share, Whole, setting
from snplearn.methods.settings import CommonOnly
from snplearn.networks.settings import SequenceSettings


class SwatSettings(SequenceSettings, CommonOnly):
    window: Whole = setting(40, "Variants per fragment and per window.", ge=2, le=1000)
    metric: Annotated[Literal["gain", "accuracy"], AnyCase] = setting(
        "gain",
        "What a window is measured by, in people that it did not train on. The paper has `accuracy`.",
    )
    rescored_share: Share = setting(
        0.1, "The share of fragments that are measured again in the other four turns of the folds."
    )
    kept_share: Share = setting(0.015, "The share of fragments to slide windows over.")
    fewest_kept: Count = setting(20, "The fewest fragments to slide windows over.")
    kernel: Count = setting(10, "Variants per filter.")
    epochs: Count = setting(30, "The most epochs.")
    patience: Count = setting(3, "Stop after this many epochs with no gain.")
    grace: Count | None = setting(
        1,
        "From this epoch on, stop a window that gains too slowly on the covariates alone. `null` never does.",
    )
