"""The config's `boruta`."""

from snplearn.core.settings import Count, Section, setting


class BorutaSettings(Section):
    rounds: Count = setting(30, "The most refits against shuffled copies.")
