"""The config's `discover` and `interactions`."""

from snplearn.core.settings import Count, Section, setting


class DiscoverSettings(Section):
    splits: Count = setting(20, "Scores and held-out tests use at most this many splits.")


class InteractionSettings(Section):
    top: Count = setting(40, "How many loci to pair, from the best confirmed down.")
