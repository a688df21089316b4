"""The config's `import`."""

from snplearn.core.settings import NotNegative, Section, setting


class ImportSettings(Section):
    min_gq: NotNegative = setting(0, "Calls with a lower GQ become missing.")
    min_dp: NotNegative = setting(0, "Calls with a lower DP become missing.")
    prefer_dosages: bool = setting(False, "Read DS in place of GT, where a record has both.")
