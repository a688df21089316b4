"""Signs that a variant's signal comes from a genotyping batch, which no test of association can see."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from snplearn.association.conditional import beside, unit_codes
from snplearn.association.likelihood import LikelihoodTests
from snplearn.core.arrays import Array, Calls, Flags, Floats, evenly
from snplearn.discovery.evidence import Tested
from snplearn.discovery.search import Search
from snplearn.genotypes.sites import is_autosomal
from snplearn.samples.ancestry import robust_sd
from snplearn.stats.coding import centred, mean_dosage

UNSHARED = "its neighbours in LD do not share its signal"
HARDY_WEINBERG = "a Hardy-Weinberg departure that its own effect cannot explain"
DROPOUT = "heterozygotes are short in cases, as after allele dropout"
MISSING_CALLS = "missing calls that follow the trait could explain it"
BATCH_SIGNS = [UNSHARED, HARDY_WEINBERG, DROPOUT, MISSING_CALLS]

CLEAR_Z = 3.3  # p = 0.001
SUSPECT_Z = 2.5
NEARBY, TAGS = 100, 5  # variants: those looked at, and the best of them
WELL_TAGGED, TAGGED = 0.4, 0.1  # R²
PREVALENCES = np.array([0, 0.03, 0.1, 0.2, 0.35, 0.5])
BACKGROUND, LEAST_BACKGROUND = 100, 20  # variants that show the usual departure


class Sharing(NamedTuple):
    supported: bool
    contradicted: bool


class Artefacts:
    def __init__(self, search: Search) -> None:
        self._search, self._is_case = search, search.nulls.group.trait.affected
        self._samples = search.study.participants.samples.iloc[search.nulls.group.people]
        self._autosomal = is_autosomal(search.variants).to_numpy()

    def reason(self, lead: Tested) -> str | None:
        """Why a variant that passed its test is not to be believed."""
        place = lead.place
        calls, null = self._search.genotypes.calls(np.array([place])), self._search.nulls.at(place)
        codes = np.vstack(unit_codes(null, self._search.genotypes.exact(np.array([place]))))
        z = codes @ null.whitened_trait
        sharing = self._sharing(
            place, z @ codes / np.linalg.norm(z) if lead.is_genotypic else codes[0]
        )
        if sharing.contradicted:
            return UNSHARED
        if sharing.supported:
            return None
        # A departure that is the same in cases and controls gives no signal.
        if abs(z[1]) > SUSPECT_Z and (reason := self._departure(place, calls)):
            return reason
        return MISSING_CALLS if self._rests_on_missing_calls(lead, calls[0]) else None

    def _sharing(self, place: int, code: Array) -> Sharing:
        """Whether the part of a variant that its neighbours predict has its share of the signal."""
        search, null = self._search, self._search.nulls.at(place)
        near = np.setdiff1d(np.flatnonzero(search.near(place)), place)
        near = near[np.argsort(np.abs(near - place), kind="stable")[:NEARBY]]
        if not len(near):
            return Sharing(False, False)
        tags = near[np.argsort(-search.r2(place, near), kind="stable")[:TAGS]]
        codes = np.vstack(unit_codes(null, search.genotypes.exact(tags))).astype(float)
        predicted = np.linalg.lstsq(codes @ codes.T, codes @ code, 1e-4)[0] @ codes
        r2, own = min(predicted @ predicted, 0.999), code @ null.whitened_trait
        expected = np.sqrt(r2) * abs(own)
        seen = np.sign(own) * predicted @ null.whitened_trait / max(np.sqrt(r2), 1e-9)
        lacking = seen < min(expected / 3, expected - CLEAR_Z * np.sqrt(1 - r2))
        return Sharing(
            r2 > TAGGED and seen > max(CLEAR_Z, expected / 2), r2 > WELL_TAGGED and lacking
        )

    def _departure(self, place: int, calls: Calls) -> str | None:
        """A true effect leaves the population in equilibrium: cases and controls, at some prevalence."""
        if self._autosomal[place]:
            middle, spread = self._background
            short = (
                self._shortage(calls, np.ones(len(self._is_case), bool))[:, 0] - middle
            ) / spread
        else:
            females = (self._samples["sex"] == "female").to_numpy()
            diploid = self._search.variants["chrom"].iloc[place] == "X" and females.any()
            short = self._shortage(calls, females)[:, 0] if diploid else np.zeros(1)
        if short.min() > CLEAR_Z or short.max() < -CLEAR_Z:
            return HARDY_WEINBERG
        if self._is_case.all() or not self._is_case.any():
            return None
        # Dropout in cases alone leaves controls in equilibrium. It shows as heterozygotes that
        # seem safer than both homozygotes, with no excess of them among controls to match.
        safer = self._heterozygotes_safer(place, calls[0])
        return DROPOUT if safer > 0 and safer + short[0] > SUSPECT_Z else None

    def _shortage(self, calls: Calls, among: Flags) -> Floats:
        """(prevalences, variants): z of the shortage of heterozygotes, given ancestry."""
        is_case = self._is_case[among]
        calls = calls[:, among]
        basis = self._search.nulls.of_part(0).basis[among]
        share, mean = np.clip(is_case.mean(), 1e-6, 1 - 1e-6), mean_dosage(calls)
        dosages, called, shortages = centred(calls, mean), calls >= 0, []
        for prevalence in np.r_[PREVALENCES, max(share, 0.5)]:
            weights = np.where(is_case, prevalence / share, (1 - prevalence) / (1 - share))
            weighted = basis * weights[:, None]
            fitted = dosages @ weighted @ np.linalg.pinv(weighted.T @ basis, 1e-10) @ basis.T
            frequency = ((fitted + mean[:, None]) / 2).clip(0, 1)
            expected = (2 * frequency * (1 - frequency) * called) @ weights
            inbreeding = 1 - (calls == 1) @ weights / expected.clip(1e-9)
            shortages.append(
                inbreeding * (called @ weights) / np.sqrt(called @ weights**2).clip(1e-9)
            )
        return np.array(shortages)

    @cached_property
    def _background(self) -> tuple[Floats | float, Floats | float]:
        """The middle and spread of that z in other variants, which inbreeding and relatives move."""
        common = self._search.common[self._autosomal[self._search.common]]
        if len(common) < LEAST_BACKGROUND:
            return 0.0, 1.0
        calls = self._search.genotypes.calls(common[evenly(len(common), BACKGROUND)])
        shortages = self._shortage(calls, np.ones(len(self._is_case), bool)).T
        return np.median(shortages, axis=0), robust_sd(shortages).clip(1)

    def _heterozygotes_safer(self, place: int, calls: Calls) -> float:
        """The lesser z of the two homozygotes' risks against the heterozygotes'."""
        called = calls >= 0
        homozygous = (calls[called, None] == [0, 2]).astype(float)
        effects = self._search.nulls.tests_at(place).effects(homozygous, called=called)
        return float(np.nan_to_num([effect / error for effect, error in effects]).min())

    def missing_calls_follow_trait(self, place: int, called: Flags) -> bool:
        """Beyond what each person's call rate gives."""
        if called.all():
            return False
        rates = self._samples[["call_rate"]].to_numpy()
        null = beside(
            self._search.nulls.at(place), rates - rates.mean(), np.ones(len(called), bool)
        )
        return LikelihoodTests(null).test(~called[:, None] * 1.0, firth=True) > 3

    def _rests_on_missing_calls(self, lead: Tested, calls: Calls) -> bool:
        """Whether the finding would go if all of them were one genotype."""
        if not self.missing_calls_follow_trait(lead.place, calls >= 0):
            return False
        tests = self._search.given(lead.place, [])
        least = min(
            tests.exact(lead.place, lead.is_genotypic, np.where(calls < 0, np.int8(call), calls))
            for call in range(3)
        )
        return bool(least < self._search.threshold(np.array([lead.place]), lead.is_genotypic)[0])
