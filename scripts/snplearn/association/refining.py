"""Which test of a variant takes the place of its score test."""

from typing import NamedTuple

import numpy as np

from snplearn.association.likelihood import AdditiveTest, LikelihoodTests
from snplearn.association.null_model import NullModel
from snplearn.association.refits import Refits
from snplearn.core.arrays import Array, Flags, Floats, Indices
from snplearn.stats.bits import HET, HOM_ALT

# Wald's test, which is plink2's, replaces the score test from p = 0.02. Others do from 0.001.
WALD_CHI2 = 5.4
REFIT_CHI2 = 10.8
TESTS = ["score", "wald", "lrt", "firth", "t", "none: no variation beyond the covariates"]


class Refiner(NamedTuple):
    """Puts a better test in place of the score test: for promising variants, or where it is cheap."""

    null: NullModel
    refits: Refits
    members: Indices  # the columns of its people
    is_plain: bool

    def refine(
        self, values: Array, results: Floats, few: Flags, ratio: Floats, counts: Array
    ) -> Floats:
        """`results` holds each variant's effect, its error, chi-square and test."""
        trait, usual = self.null.trait, self.is_plain & ~few
        chi2 = results[:, 2] / ratio

        def own(rows: Indices) -> Array:
            is_everyone = len(self.members) == values.shape[1]
            return values[rows] if is_everyone else values[rows].take(self.members, axis=1)

        if trait.family == "normal":
            if len(rows := np.flatnonzero(chi2 >= (0 if self.is_plain else REFIT_CHI2))):
                results[rows, :3] = np.transpose(self.refits.linear(own(rows)))
                results[rows, 3] = TESTS.index("t")
            return results
        if trait.family == "poisson" and len(rows := np.flatnonzero(usual & (chi2 >= 0))):
            results[rows, :3] = np.transpose(self.refits.at_null(own(rows)))
            chi2 = results[:, 2] / ratio
        rows = np.flatnonzero(chi2 > np.where(usual, WALD_CHI2, REFIT_CHI2))
        sizes = np.array(list(trait.counts.values()))
        firth = np.array([few[row] or _is_separated(counts[row], sizes) for row in rows], bool)
        if len(quick := rows[~firth]):
            results[quick, :3] = np.transpose(self.refits.newton(own(quick), wald=self.is_plain))
        for row, is_firth in zip(rows, firth, strict=True):
            test: AdditiveTest = "firth" if is_firth else "wald" if self.is_plain else "lrt"
            if is_firth or np.isnan(results[row, 0]):
                results[row, :3] = LikelihoodTests(self.null).additive(
                    values[row, self.members], test
                )
            results[row, 3] = TESTS.index(test)
        return results


def _is_separated(counts: Array, sizes: Array) -> bool:
    """Whether a threshold on the genotype puts all of one class on one side."""
    seen = np.array([sizes - counts.sum(axis=0), counts[HET], counts[HOM_ALT]]) > 0
    lowest, highest = seen.argmax(axis=0), 2 - seen[::-1].argmax(axis=0)
    return bool((lowest >= highest[::-1]).any())
