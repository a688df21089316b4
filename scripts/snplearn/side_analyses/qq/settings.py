"""The config's `qq`."""

from snplearn.core.settings import Count, Section, setting


class QqSettings(Section):
    shuffles: Count = setting(100, "How many times to shuffle the labels.")
