"""Which null model a GWAS used, and on whom."""

from typing import Literal

from snplearn.core.facts import Facts

Kind = Literal["mixture", "full kinship", "plain"]


class GwasFacts(Facts, frozen=True):
    kind: Kind
    cases: int
    controls: int
