"""Likelihood-ratio tests and effects of single variants and pairs, with covariates."""

import math
from typing import Any, Literal, NamedTuple

import numpy as np
from scipy.special import chdtrc, log_ndtr

from snplearn.association.null_model import NullModel
from snplearn.core.arrays import Array, Calls, Flags, Floats, nearest_calls
from snplearn.stats.linear import chi2_of_t, independent_columns
from snplearn.stats.regression import RIDGE, Regression
from snplearn.traits.trait import Trait

SMALLEST_HOMOZYGOTE_CLASS = 10
FIRTH_BELOW_CARRIERS = 20

AdditiveTest = Literal["wald", "lrt", "firth"]


class Effect(NamedTuple):
    size: float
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
        return self.test(genotype_classes(calls[called]), called=called, firth=bool(few))

    def dosage(self, values: Array) -> float:
        """-log10 p of the additive test."""
        called = values >= 0
        few = carriers(nearest_calls(values[called])).sum() < FIRTH_BELOW_CARRIERS
        return self.test(values[called, None].astype(float), called=called, firth=bool(few))

    def pair(self, first: Calls, second: Calls, modifiers: Floats | None = None) -> float:
        """-log10 p of interaction over both genotypic main effects, on up to 4.

        Each main effect may vary with the (people, k) `modifiers`.
        """
        called = (first >= 0) & (second >= 0)
        one, other = genotype_classes(first[called]), genotype_classes(second[called])
        given, terms = np.hstack([one, other]), products(one, other)
        few = bool(
            np.sum(carriers(first[called]) & carriers(second[called])) < FIRTH_BELOW_CARRIERS
        )
        if modifiers is not None:
            given = np.hstack([given, products(given, modifiers[called])])
        return self.test(terms, given, called, firth=bool(few))

    def pair_on_any_scale(self, first: Calls, second: Calls) -> float:
        """As `pair`, where the link may be wrong and the noise may grow with the score.

        Powers of the score with both main effects are given too (Tukey 1949), and the statistic is
        scaled by the residuals' own size where the interaction lies.
        """
        called = (first >= 0) & (second >= 0)
        one, other = genotype_classes(first[called]), genotype_classes(second[called])
        main = np.hstack([one, other])
        score = self._model(main, None, called).score()
        score = (score - score.mean()) / max(float(score.std()), 1e-9)
        model = self._model(products(one, other), np.c_[main, score**2, score**3], called)
        if not (added := int(model.kept.sum())):
            return 0.0
        null, full = model.regress(held_at_zero=added), model.regress()
        trait, before, after = self.null.trait.take(called), model.score(null), model.score(full)
        change = np.square(
            after - before - np.average(after - before, weights=trait.variance(before))
        )
        spread = change @ trait.residual(after) ** 2 / (change @ trait.variance(after) + 1e-300)
        statistic = 2 * (full.log_likelihood - null.log_likelihood)
        return neg_log10_chi2(statistic / max(float(spread), self._variance_ratio), added)

    def test(
        self,
        terms: Floats,
        given: Floats | None = None,
        called: Flags | None = None,
        *,
        firth: bool = False,
    ) -> float:
        """-log10 p for adding `terms`. The degrees of freedom are the gain in rank."""
        model = self._model(terms, given, called)
        if not (added := int(model.kept.sum())):
            return 0.0
        return neg_log10_chi2(model.likelihood_ratio(firth)[0] / self._variance_ratio, added)

    def additive(self, values: Array, test: AdditiveTest) -> tuple[float, float, float]:
        """The effect per ALT allele, its error and the chi-square, with no variance ratio."""
        called = values >= 0
        model = self._model(
            (values[called, None] - values[called].mean()).astype(float), None, called
        )
        if not model.kept.any():
            return np.nan, np.nan, np.nan
        if test == "wald":
            fit = model.regress(tolerance=1e-6)
            effect, error = fit.coefficients[-1], fit.standard_errors[-1]
            return effect, error, (effect / error) ** 2
        chi2, fit = model.likelihood_ratio(test == "firth")
        effect = fit.coefficients[-1]
        # As in REGENIE, the error is the one that gives this p, so that beta over it is the z.
        return effect, abs(effect) / math.sqrt(chi2) if chi2 else fit.standard_errors[-1], chi2

    def product(self, calls: Calls) -> tuple[float, float, float]:
        """The coefficient of two variants' product beside their dosages, its error and Wald's p."""
        called = calls.min(axis=0) >= 0
        dosages = calls[:, called].T.astype(float)
        model = self._model(dosages.prod(axis=1, keepdims=True), dosages, called)
        if not model.kept.any():
            return np.nan, np.nan, np.nan
        fit = model.regress()
        effect, error = fit.coefficients[-1], fit.standard_errors[-1]
        unit = self.null.trait.unit
        return unit * effect, unit * error, chdtrc(1, chi2_of_t(effect / error, fit.freedom))

    def effects(
        self, terms: Floats, given: Floats | None = None, called: Flags | None = None
    ) -> list[Effect]:
        """Each term's effect by Firth's method, or NaN where the term adds nothing."""
        model = self._model(terms, given, called)
        effects = np.full((terms.shape[1], 2), np.nan)
        if (kept := model.kept).any():
            fit = model.regress(firth=True)
            effects[kept] = np.column_stack([fit.coefficients, fit.standard_errors])[-kept.sum() :]
        return [Effect(*row) for row in effects]

    def _model(self, terms: Floats, given: Floats | None, called: Flags | None) -> _Model:
        rows = slice(None) if called is None else called
        basis, trait = self.null.basis[rows], self.null.trait.take(rows)
        extra = terms if given is None else np.hstack([given, terms])
        kept = independent_columns(extra, basis) & (trait.informative > 0)
        start = np.r_[self.null.fit.coefficients, np.zeros(kept.sum())]
        design, offset = np.hstack([basis, extra[:, kept]]), self.null.mixed_score_of(rows)
        return _Model(trait, design, offset, start, kept[len(kept) - terms.shape[1] :])


class _Model(NamedTuple):
    """A regression whose last terms are tested."""

    trait: Trait
    design: Floats
    offset: Floats
    start: Floats
    kept: Flags  # which of those terms add anything, and so are in the design

    def regress(self, **options: Any) -> Regression:
        usual = {"offset": self.offset, "ridge": RIDGE, "start": self.start}
        return self.trait.regress(self.design, **usual | options)

    def score(self, fit: Regression | None = None) -> Floats:
        score: Floats = self.offset + self.design @ (fit or self.regress()).coefficients
        return score

    def likelihood_ratio(self, firth: bool) -> tuple[float, Regression]:
        """The statistic, and the fit with the terms."""
        null = self.regress(firth=firth, held_at_zero=int(self.kept.sum()))
        full = self.regress(firth=firth, start=null.coefficients)
        gain = full.log_likelihood - null.log_likelihood
        if firth and self.trait.family == "poisson":
            # Firth's half event would count as evidence, without bound if a lone carrier's event is early.
            # Even without it, that carrier's p is half the exact one.
            losses = self.trait.loss(np.array([self.score(null), self.score(full)]))
            gain = losses[0] - losses[1] - math.log(2)
        return max(2 * gain, 0), full


def products(one: Floats, other: Floats) -> Floats:
    """Each column of `one` times each of `other`."""
    return one.repeat(other.shape[1], axis=1) * np.tile(other, one.shape[1])


def carriers(calls: Calls) -> Flags:
    """Who carries the minor allele."""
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
