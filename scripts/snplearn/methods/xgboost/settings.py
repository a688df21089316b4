"""The config's `xgboost`."""

from snplearn.core.settings import Count, setting
from snplearn.methods.settings import Patience, Screened


class XgboostSettings(Screened):
    draws: Count = setting(20, "Settings tried by random search.")
    rounds: Count = setting(2000, "The most trees.")
    patience: Patience = 50
