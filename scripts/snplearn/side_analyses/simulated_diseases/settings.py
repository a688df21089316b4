"""The config's `simulated_diseases`."""

from snplearn.core.settings import Count, Section, setting


class SimulatedDiseasesSettings(Section):
    diseases: Count = setting(33, "How many diseases to make up.")
