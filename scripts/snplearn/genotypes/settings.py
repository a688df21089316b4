"""The config's `import`."""

from typing import Annotated, Literal

from snplearn.core.settings import AnyCase, NotNegative, Section, setting


class ImportSettings(Section):
    min_gq: NotNegative = setting(0, "Calls with a lower GQ become missing.")
    min_dp: NotNegative = setting(0, "Calls with a lower DP become missing.")
    prefer_dosages: bool = setting(
        False, "Read DS, HDS or GP in place of GT, where a sample has both."
    )
    bgen_ref: Annotated[Literal["auto", "first", "last"], AnyCase] = setting(
        "auto",
        "Which allele of a BGEN file is REF: `first` in UK Biobank, `last` by plink2's default. `auto` "
        "takes the one that is mostly the commoner, and says so.",
    )
