"""Which null model a GWAS used, and on whom."""

from typing import Literal

from snplearn.core.facts import Facts

ModelKind = Literal["mixture", "full kinship", "plain"]


class GwasFacts(Facts, frozen=True):
    kind: ModelKind
    counts: dict[str, int]  # such as cases and controls
    rank_normalised: bool

    @property
    def people(self) -> int:
        return sum(self.counts.values())
