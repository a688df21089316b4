"""The config's `mbmdr`."""

from snplearn.core.settings import Name, setting
from snplearn.methods.settings import Screened, Top


class MbmdrSettings(Screened):
    select: Name = setting(
        "screen", "The ranker that gives the pairs. Single variants are all scanned."
    )
    top: Top = 6000
