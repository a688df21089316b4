"""The config's `forest`."""

from snplearn.core.settings import Count, Positive, setting
from snplearn.methods.settings import Screened


class ForestSettings(Screened):
    trees: Count = setting(200, "The number of trees.")
    depth: Count = setting(6, "Their greatest depth.")
    leaf_size: Count = setting(10, "The fewest people in a leaf.")
    variant_share: Positive = setting(0.2, "The share of variants tried at each node.", le=1)
