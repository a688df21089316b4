"""Likelihood-ratio tests and odds ratios of single variants and pairs, with covariates."""

import math
from collections.abc import Callable
from functools import partial
from typing import Literal, NamedTuple

import numpy as np
from scipy.special import chdtrc, log_ndtr

from snplearn.association.null_model import NullModel
from snplearn.core.arrays import Array, Calls, Flags, Floats, nearest_calls
from snplearn.stats.linear import independent_columns
from snplearn.stats.logistic import RIDGE, Regression

SMALLEST_HOMOZYGOTE_CLASS = 10
FIRTH_BELOW_CARRIERS = 20

AdditiveTest = Literal["wald", "lrt", "firth"]


class Effect(NamedTuple):
    log_odds_ratio: float
    standard_error: float


class LikelihoodTests:
    """Tests terms against a null model. People with a missing call sit that test out."""

    def __init__(self, null: NullModel, variance_ratio: float = 1.0) -> None:
        self.null, self._variance_ratio = null, variance_ratio

    def unit(self, calls: Calls) -> float:
        """-log10 p of a variant or a pair, from its (members, people) calls."""
        return self.variant(calls[0]) if len(calls) == 1 else self.pair(*calls)

    def variant(self, calls: Calls) -> float:
        """-log10 p of the genotypic test, on up to 2 degrees of freedom."""
        called = calls >= 0
        few = carriers(calls[called]).sum() < FIRTH_BELOW_CARRIERS
        return self.test(genotype_classes(calls[called]), called=called, firth=few)

    def dosage(self, values: Array) -> float:
        """-log10 p of the additive test."""
        called = values >= 0
        few = carriers(nearest_calls(values[called])).sum() < FIRTH_BELOW_CARRIERS
        return self.test(values[called, None].astype(float), called=called, firth=few)

    def pair(self, first: Calls, second: Calls, modifiers: Floats | None = None) -> float:
        """-log10 p of interaction over both genotypic main effects, on up to 4.

        Each main effect may vary with the (people, k) `modifiers`.
        """
        called = (first >= 0) & (second >= 0)
        one, other = genotype_classes(first[called]), genotype_classes(second[called])
        given = np.hstack([one, other])
        if modifiers is not None:
            given = np.hstack([given, products(given, modifiers[called])])
        few = np.sum(carriers(first[called]) & carriers(second[called])) < FIRTH_BELOW_CARRIERS
        return self.test(products(one, other), given, called, firth=bool(few))

    def test(
        self,
        terms: Floats,
        given: Floats | None = None,
        called: Flags | None = None,
        *,
        firth: bool = False,
    ) -> float:
        """-log10 p for adding `terms`. The degrees of freedom are the gain in rank."""
        statistic, added = self._likelihood_ratio(terms, given, called, firth)
        return neg_log10_chi2(statistic / self._variance_ratio, added) if added else 0.0

    def _likelihood_ratio(
        self, terms: Floats, given: Floats | None, called: Flags | None, firth: bool
    ) -> tuple[float, int]:
        regress, kept = self._model(terms, given, called)
        if not (added := int(kept.sum())):
            return 0.0, 0
        null = regress(firth=firth, held_at_zero=added)
        full = regress(firth=firth, start=null.coefficients)
        return max(2 * (full.log_likelihood - null.log_likelihood), 0), added

    def additive(self, values: Array, test: AdditiveTest) -> tuple[float, float, float]:
        """Log odds per ALT allele, its error and the chi-square, with no variance ratio."""
        called = values >= 0
        dosage = (values[called, None] - values[called].mean()).astype(float)
        regress, kept = self._model(dosage, None, called)
        if not kept.any():
            return np.nan, np.nan, np.nan
        fit = regress(firth=test == "firth", tolerance=1e-6)
        effect, error = fit.coefficients[-1], fit.standard_errors[-1]
        if test == "wald":
            return effect, error, (effect / error) ** 2
        chi2 = self._likelihood_ratio(dosage, None, called, test == "firth")[0]
        # As in REGENIE, the error is the one that gives this p, so that beta over it is the z.
        return effect, abs(effect) / math.sqrt(chi2) if chi2 else error, chi2

    def product(self, calls: Calls) -> tuple[float, float, float]:
        """The coefficient of two variants' product beside their dosages, its error and Wald's p."""
        called = calls.min(axis=0) >= 0
        dosages = calls[:, called].T.astype(float)
        regress, kept = self._model(dosages.prod(axis=1, keepdims=True), dosages, called)
        if not kept.any():
            return np.nan, np.nan, np.nan
        fit = regress()
        effect, error = fit.coefficients[-1], fit.standard_errors[-1]
        return effect, error, chdtrc(1, (effect / error) ** 2)

    def effects(
        self, terms: Floats, given: Floats | None = None, called: Flags | None = None
    ) -> list[Effect]:
        """Each term's effect by Firth's method, or NaN where the term adds nothing."""
        regress, kept = self._model(terms, given, called)
        effects = np.full((terms.shape[1], 2), np.nan)
        if kept.any():
            fit = regress(firth=True)
            effects[kept] = np.column_stack([fit.coefficients, fit.standard_errors])[-kept.sum() :]
        return [Effect(*row) for row in effects]

    def _model(
        self, terms: Floats, given: Floats | None, called: Flags | None
    ) -> tuple[Callable[..., Regression], Flags]:
        """What fits the model with these terms last, and which of the terms add anything."""
        rows = slice(None) if called is None else called
        basis, trait = self.null.basis[rows], self.null.trait.take(rows)
        extra = terms if given is None else np.hstack([given, terms])
        kept = independent_columns(extra, basis) & (trait.values != trait.values[:1]).any()
        start = np.r_[self.null.fit.coefficients, np.zeros(kept.sum())]
        design, offset = np.hstack([basis, extra[:, kept]]), self.null.mixed_score_of(rows)
        regress = partial(trait.regress, design, offset=offset, ridge=RIDGE, start=start)
        return regress, kept[len(kept) - terms.shape[1] :]


def products(one: Floats, other: Floats) -> Floats:
    """Each column of `one` times each of `other`."""
    return one.repeat(other.shape[1], axis=1) * np.tile(other, one.shape[1])


def carriers(calls: Calls) -> Flags:
    """Count the people who carry the minor allele."""
    carrying: Flags = calls != (0 if calls.sum() <= len(calls) else 2)
    return carrying


def genotype_classes(calls: Calls) -> Floats:
    """Indicators of all classes but the largest. A small homozygote class joins the heterozygotes."""
    sizes = np.bincount(calls, minlength=3)
    merged = np.where(sizes[calls] < SMALLEST_HOMOZYGOTE_CLASS, 1, calls)
    sizes = np.bincount(merged, minlength=3)
    classes = [genotype for genotype in np.flatnonzero(sizes) if genotype != sizes.argmax()]
    indicators: Floats = (merged[:, None] == np.array(classes)).astype(float)
    return indicators


def neg_log10_chi2(statistic: float, freedom: int) -> float:
    """Finite however small p is."""
    p = chdtrc(freedom, max(statistic, 0))
    if p > 1e-300:
        return abs(math.log10(p))
    # Far in the tail, more degrees of freedom only multiply the tail of one by a power.
    log_p = (
        math.log(2) + log_ndtr(-math.sqrt(statistic)) + (freedom - 1) / 2 * math.log(statistic / 2)
    )
    return float(-(log_p + math.lgamma(0.5) - math.lgamma(freedom / 2)) / math.log(10))
