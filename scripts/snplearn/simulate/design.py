"""What a simulated study holds."""

import csv
from dataclasses import dataclass, replace
from pathlib import Path


@dataclass(frozen=True, kw_only=True)
class Design:
    seed: int = 1
    people: int = 2000
    variants: int = 4000
    build: str = "GRCh38"

    rare_share: float = 0.2  # of variants, with frequencies under 1%
    block_size: int = 4  # common variants per block of linkage disequilibrium
    missing_rate: float = 0.002

    cohorts: int = 5  # they differ in size, ancestry and case share
    fst: float = 0.05  # between the two ancestries
    confounding: float = 1.0  # scales how much cohort and ancestry move the log odds
    batch_variants: int = 20  # each is miscalled in one cohort
    duplicates: int = 10
    siblings: int = 40  # sibships
    sibship_size: int = 2
    cousins: int = 0  # sets of first cousins
    cousin_set_size: int = 2
    shared_environment_sd: float = 0.0  # of the log odds, between sibships or sets of cousins

    log_odds: float = 0.0  # of an average person
    e4_odds_ratio: float = 3.2
    e2_odds_ratio: float = 0.55
    causal_frequency: tuple[float, float] = (0.2, 0.5)
    additive_loci: int = 4
    additive_odds_ratio: float = 1.5  # per copy; every second locus has the reciprocal
    recessive_loci: int = 0
    recessive_odds_ratio: float = 4.0
    heterozygote_loci: int = 1
    heterozygote_odds_ratio: float = 2.0
    pairs: int = 1
    pair_effect: float = 0.7  # log odds per product of centred dosages
    polygenic_sd: float = 0.4  # of the log odds
    polygenic_share: float = 0.1  # of common variants
    listed_loci: tuple[tuple[float, float], ...] = ()  # more additive ones: frequency, odds ratio
    null_chromosomes: tuple[int, ...] = ()  # these hold no effect but APOE's

    genes: int = 0  # with rare coding variants, which go in a file of their own
    variants_per_gene: int = 55
    planted_genes: int = 0
    gene_variance: float = 0.03  # of the log odds, from each of those

    outside_people: int = 0  # of another study of the same disease, whose GWAS is written too

    onset_per_e4: float = -8.4  # years
    onset_per_e2: float = 3.8
    onset_per_log_odds: float = -3.0  # of genetic risk outside APOE

    def with_loci_of(self, table: Path) -> Design:
        """A realistic disease: APOE, the polygenic part, and a table's `maf` and `odds_ratio`."""
        loci = csv.DictReader(table.read_text(encoding="utf-8").splitlines(), delimiter="\t")
        listed = tuple((float(locus["maf"]), float(locus["odds_ratio"])) for locus in loci)
        return replace(self._without_planted_loci(), listed_loci=listed)

    def without_genetic_risk(self) -> Design:
        """The same cohort with confounding alone."""
        return replace(
            self._without_planted_loci(), e4_odds_ratio=1.0, e2_odds_ratio=1.0, polygenic_sd=0.0
        )

    def _without_planted_loci(self) -> Design:
        return replace(
            self, additive_loci=0, recessive_loci=0, heterozygote_loci=0, pairs=0, listed_loci=()
        )
