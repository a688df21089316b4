"""The config's `logistic`."""

from snplearn.core.settings import Positive, setting
from snplearn.methods.settings import Selecting


class LogisticSettings(Selecting):
    ridge: Positive = setting(
        1, "The L2 penalty, which keeps separated and duplicated variants finite."
    )
