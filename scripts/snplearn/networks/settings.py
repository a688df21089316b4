"""The settings that the convolutional networks share."""

from typing import Annotated

from pydantic import Field

from snplearn.core.settings import Count, Positive, Section, setting

Heterozygosity = Annotated[
    bool, Field(description="Give the network each variant's heterozygosity beside its dosage.")
]


class SequenceSettings(Section):
    heterozygosity: Heterozygosity = True
    emphasis: bool = setting(
        True,
        "Scale each input by its association in the people that the network trains on. The paper does not.",
    )
    kernel: Count = setting(5, "Variants per filter.")
    filters: Count = setting(20, "Filters of the convolution.")
    dense: Count = setting(64, "Units of the dense layer.")
    batch: Count = setting(32, "The most people in one step of Adam.")
    rate: Positive = setting(0.001, "Adam's learning rate.")
    epochs: Count = setting(100, "The most epochs.")
    patience: Count = setting(5, "Stop after this many epochs with no gain.")

    @property
    def channels(self) -> int:
        return 2 if self.heterozygosity else 1

    @property
    def sizes(self) -> tuple[int, int, int]:
        return self.kernel, self.filters, self.dense
