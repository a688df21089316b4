"""The config's `stepwise`."""

from snplearn.core.settings import Count, setting
from snplearn.methods.settings import Patience, Screened, Top


class StepwiseSettings(Screened):
    top: Top = 6000
    terms: Count = setting(300, "The most terms.")
    patience: Patience = 20
