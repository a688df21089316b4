"""One SNP set's search for loci: its variants, people and thresholds."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd

from snplearn.annotation.genes import LOCUS_REACH
from snplearn.association.conditional import beside, both_codes, score_evidence
from snplearn.association.likelihood import LikelihoodTests
from snplearn.association.multiplicity import (
    GENOME_WIDE,
    NO_EVIDENCE,
    Family,
    families,
    independent_tests,
)
from snplearn.association.null_model import NullModel
from snplearn.association.null_models import NullModels
from snplearn.core.arrays import Array, Flags, Floats, Indices, evenly, nearest_calls
from snplearn.genotypes.linkage import unit_rows
from snplearn.genotypes.matrix import Genotypes
from snplearn.genotypes.sites import common_among
from snplearn.stats.linear import orthonormal_basis
from snplearn.traits.kinds import Kind
from snplearn.traits.study import Study

PEOPLE_FOR_LD = 5000
GENOME_WIDE_MAF = 0.01


@dataclass(frozen=True)
class Search:
    study: Study
    nulls: NullModels
    additive: Floats  # the GWAS's -log10 p, by place
    places: Indices  # of the SNP set
    min_maf: float  # of a common variant
    threads: int = 1
    genes: int = 0  # that were tested, and so take their share of the error rate

    @property
    def variants(self) -> pd.DataFrame:
        return self.study.variants

    @property
    def kind(self) -> Kind:
        return self.nulls.group.trait.kind

    @cached_property
    def genotypes(self) -> Genotypes:
        """Of the null models' people."""
        return self.study.genotypes.for_people(self.nulls.group.people)

    @cached_property
    def common(self) -> Indices:
        return common_among(self.variants, self.places, self.min_maf)

    @cached_property
    def residual(self) -> Floats:
        """Of the trait on the covariates, for quick tests."""
        return NullModel(self.nulls.group).residual(self.nulls.group)

    @cached_property
    def families(self) -> dict[str, Family]:
        tested = self.places[self.additive[self.places] > NO_EVIDENCE]
        common = common_among(self.variants, tested, GENOME_WIDE_MAF)
        count = independent_tests(
            self.genotypes, self.nulls.of_part(0), common, len(tested) - len(common), self.threads
        )
        return families(len(self.common), count, self.genes)

    def is_genome_wide(self, places: Indices) -> Flags:
        common = np.isin(places, common_among(self.variants, places, GENOME_WIDE_MAF))
        return common & (self.additive[places] > GENOME_WIDE)

    def threshold(self, places: Indices, genotypic: Flags | bool) -> Floats:
        """The -log10 p that each variant needs, in its additive or its genotypic test."""
        own = self.families["additive"].threshold
        additive = np.where(self.is_genome_wide(places), min(own, GENOME_WIDE), own)
        return np.where(genotypic, self.families["genotypic"].threshold, additive)

    def near(self, place: int) -> Flags:
        """By place: within LOCUS_REACH of a variant or, as that is one locus, in the APOE region with it."""
        chrom, pos, in_apoe = self._sites
        close = (chrom == chrom[place]) & (np.abs(pos - pos[place]) <= LOCUS_REACH)
        near: Flags = in_apoe if in_apoe[place] else close & ~in_apoe
        return near

    @cached_property
    def _sites(self) -> tuple[Indices, Indices, Flags]:
        columns = (self.variants[name].to_numpy() for name in ("pos", "apoe_region"))
        return pd.factorize(self.variants["chrom"])[0], next(columns), next(columns)

    def on_one_chromosome(self, place: int, other: int) -> bool:
        return bool(self._sites[0][place] == self._sites[0][other])

    def r2(self, place: int, others: Indices) -> Floats:
        """With the covariates removed, less what chance can give."""
        panel, basis = self._panel
        own, panel = unit_rows(panel, np.array([place]), basis)[0], panel.take(others)
        r = np.concatenate(list(panel.scan(lambda span: unit_rows(panel, span, basis) @ own, 1)))
        r2: Floats = r**2 - 12 / len(basis)
        return r2

    def purity(self, places: Indices) -> float:
        """The least |r| between any two."""
        rows = unit_rows(self._panel[0], places, self._panel[1])
        return round(float(np.abs(rows @ rows.T).min()), 3)

    @cached_property
    def _panel(self) -> tuple[Genotypes, Floats]:
        people = evenly(len(self.nulls.group), PEOPLE_FOR_LD)
        basis = orthonormal_basis(self.nulls.group.covariates[people])
        return self.genotypes.for_people(people), basis

    def given(self, place: int, signals: list[int]) -> Given:
        """The null model at a place, with some variants' genotypes as covariates."""
        null = self.nulls.at(place)
        if not signals:
            return Given(self, null, self.genotypes)
        values = self.genotypes.exact(np.array(signals))
        # A strong signal would show through its tags in the people who have no call at it.
        leaks = (values < 0).mean(axis=1) * self.additive[signals] > 0.2
        called = (values[leaks] >= 0).all(axis=0)
        called |= called.mean() < 0.5
        genotypes = self.genotypes.for_people(np.flatnonzero(called))
        return Given(self, beside(null, both_codes(values), called), genotypes)


class Given(NamedTuple):
    """Tests of variants given some others."""

    search: Search
    null: NullModel
    genotypes: Genotypes  # of its people

    def quick(self, places: Indices, genotypic: Flags | bool) -> Floats:
        """-log10 p by the score test."""
        panel, ratio = self.genotypes.take(places), self.search.nulls.variance_ratio[places]
        blocks = panel.scan(
            lambda span: score_evidence(self.null, panel.exact(span), ratio[span]),
            self.search.threads,
        )
        additive, both = np.hstack([np.zeros((2, 0)), *blocks])
        return np.where(genotypic, both, additive)

    def exact(self, place: int, genotypic: bool, values: Array | None = None) -> float:
        """-log10 p by the likelihood ratio, of a variant or of other `values` in its place."""
        values = self.genotypes.exact(np.array([place]))[0] if values is None else values
        nulls = self.search.nulls
        if genotypic:
            return nulls.tests_at(place, self.null).variant(nearest_calls(values))
        return LikelihoodTests(self.null, nulls.variance_ratio[place]).dosage(values)
