"""The config's `stepwise`."""

from snplearn.core.settings import Count, Whole, setting
from snplearn.methods.settings import Patience, Screened, Top


class StepwiseSettings(Screened):
    top: Top = 6000
    terms: Count = setting(300, "The most terms.")
    genes: Whole = setting(
        100, "The most gene burdens to offer as terms, where there are consequences.", ge=0
    )
    patience: Patience = 20
