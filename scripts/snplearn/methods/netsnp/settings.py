"""The config's `netsnp`."""

from pydantic import Field

from snplearn.core.settings import Count, Number, Share, Whole, setting
from snplearn.methods.settings import Hidden, Selecting


class NetsnpSettings(Selecting):
    top: Count = setting(4000, "How many of its best variants are targets.")
    inputs: Whole = setting(50, "Variants per network, the target included.", ge=2)
    max_r2: Share = setting(
        0.2,
        "A variant is no input if it is in more LD than this with a better one. The paper has 1.",
    )
    hidden: Hidden = Field([50, 10])
    weight_decay: Number = setting(10, "The L2 penalty.", ge=0.001)
    epochs: Count = setting(60, "The most training steps.")
    random_targets: Count = setting(
        100, "Variants drawn at random per frequency bin, for the band."
    )
    from_scratch: bool = setting(
        False, "Train every target's network anew, as the paper did. Far slower."
    )
