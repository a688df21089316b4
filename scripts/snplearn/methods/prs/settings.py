"""The config's `prs`."""

from snplearn.core.settings import Number, setting
from snplearn.methods.settings import CommonOnly


class PrsSettings(CommonOnly):
    alpha: Number = setting(
        -0.25, "A variant's expected heritability goes as [f(1 - f)]^(1 + alpha)."
    )
