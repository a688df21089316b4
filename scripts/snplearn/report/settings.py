"""What the report is told of the config."""

from typing import NamedTuple

from snplearn.annotation.settings import SnpSet
from snplearn.genotypes.settings import ImportSettings
from snplearn.methods.spec import Instance
from snplearn.samples.settings import ClumpSettings, QcSettings
from snplearn.traits.settings import SplitSettings


class ReportSettings(NamedTuple):
    title: str
    is_one_of_several: bool  # traits, whose first page it leads back to
    seed: int
    build: str
    masks: ImportSettings
    qc: QcSettings
    clump: ClumpSettings
    pcs: int
    splits: SplitSettings
    discovery_splits: int
    snp_sets: dict[str, SnpSet]
    outcomes: list[str]  # keys of `phenotypes`
    models: list[Instance]
    others: list[Instance]  # the rankers and explainers that ran
    side_analyses: list[str]  # all that suit the trait's kind
    notes: list[str]  # on the SNP sets that were left out
    hints: list[str]  # on the methods that did not run
