"""The config's `screen`."""

from snplearn.core.settings import Count, setting
from snplearn.methods.settings import CommonOnly


class ScreenSettings(CommonOnly):
    variants: Count = setting(2000, "Variants kept by each of the additive and genotypic tests.")
    pairs: Count = setting(1000, "Pairs kept.")
    pair_budget: Count = setting(
        1_000_000_000,
        "With more pairs than this, only the best variants are paired with all others.",
    )
