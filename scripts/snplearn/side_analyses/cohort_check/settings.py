"""The config's `cohort_check`."""

from snplearn.core.settings import Count, Section, setting


class CohortCheckSettings(Section):
    splits: Count = setting(5, "The most splits to use.")
