"""Rank variants by Fisher's exact test of allele against status (Monk et al. 2021)."""

import numpy as np

from snplearn.association.units import Ranking
from snplearn.core.arrays import Array, Flags, Floats
from snplearn.core.settings import Section
from snplearn.genotypes.matrix import Genotypes
from snplearn.methods.leaders import Leaders
from snplearn.methods.view import View
from snplearn.stats.bits import HET, HOM_ALT, NO_CALL, GroupCounter
from snplearn.stats.exact import fisher_neg_log10_p, log_factorials
from snplearn.traits.case_control import cases_of


def rank(views: list[View], settings: Section, depth: int) -> list[Ranking]:
    """One pass over the genotypes serves every split. Importance is -log10 p."""
    first = views[0]
    cases, controls = np.zeros((2, len(views), first.genotypes.sample_count), bool)
    for index, view in enumerate(views):
        cases[index, view.fit.people] = cases_of(view.fit.trait)
        controls[index, view.fit.people] = ~cases_of(view.fit.trait)
    genotypes = first.genotypes.take(first.places)
    tests, leaders = FisherTests(genotypes, cases, controls), Leaders(len(views), depth)
    for span, values in genotypes.scan(
        lambda span: (span, tests.neg_log10_p(span, leaders.floor)), first.threads, "Fisher"
    ):
        leaders.add(first.places[span], values)
    return leaders.rankings()


class FisherTests:
    """Tests for several comparisons, each given as a row of case flags and of control flags."""

    def __init__(self, genotypes: Genotypes, cases: Flags, controls: Flags) -> None:
        self.genotypes = genotypes
        self._counter = GroupCounter(np.concatenate([cases, controls]))
        self._sizes = self._counter.sizes.astype(np.int32)
        self._log_factorials = log_factorials(2 * genotypes.sample_count)

    def neg_log10_p(self, span: slice, floor: Floats) -> Floats:
        """(variants, comparisons). NaN with no variation, and perhaps where under `floor`."""
        counts = self._counter.count(self.genotypes.calls(span))
        alt = _cases_and_all(counts[:, HET] + 2 * counts[:, HOM_ALT])
        total = _cases_and_all(2 * (self._sizes - counts[:, NO_CALL]))
        return fisher_neg_log10_p(alt[0], total[0], alt[1], total[1], floor, self._log_factorials)


def _cases_and_all(counts: Array) -> tuple[Array, Array]:
    cases, controls = np.hsplit(counts, 2)
    return np.ascontiguousarray(cases), cases + controls
