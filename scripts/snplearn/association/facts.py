"""Which null model a GWAS used, and on whom, and what the gene tests rested on."""

from typing import Literal

from snplearn.core.facts import Facts
from snplearn.traits.facts import DesignFacts

ModelKind = Literal["mixture", "full kinship", "plain"]


class GwasFacts(Facts, frozen=True):
    kind: ModelKind
    counts: dict[str, int]  # such as cases and controls
    rank_normalised: bool
    without_pcs: bool  # the kinship stood in for them

    @property
    def people(self) -> int:
        return sum(self.counts.values())

    def adjusted_for(self, design: DesignFacts) -> list[str]:
        return design.adjusted_for[:-1] if self.without_pcs else design.adjusted_for


class GeneFacts(Facts, frozen=True):
    by_consequence: bool  # or else by the genes' spans
    drifts: bool  # synonymous variants follow the trait throughout the genome
