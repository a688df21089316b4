"""The additive test of every variant, as a GWAS-SSF table."""

from functools import lru_cache

import numpy as np
import pandas as pd

from snplearn.association.facts import GwasFacts
from snplearn.association.likelihood import AdditiveTest, LikelihoodTests
from snplearn.association.multiplicity import NO_EVIDENCE
from snplearn.association.null_model import NullModel
from snplearn.association.null_models import NullModels
from snplearn.association.score_test import ScoreTests, neg_log10_p
from snplearn.core.arrays import Array, Floats, Indices, nearest_calls
from snplearn.core.parallel import parallel, spans
from snplearn.stats.bits import HET, HOM_ALT, NO_CALL, GroupCounter
from snplearn.traits.case_control import cases_of
from snplearn.traits.study import Study

# Wald's test, which is plink2's, replaces the score test from p = 0.02. Others do from 0.001.
WALD_CHI2 = 5.4
REFIT_CHI2 = 10.8
UNTESTED = "none: no variation beyond the covariates"
_TESTS = ["score", "wald", "lrt", "firth", UNTESTED]
_SSF_CHROMOSOMES = {"X": "23", "Y": "24", "MT": "25"}


def associate(
    study: Study, nulls: NullModels, build: str, threads: int, share: slice = slice(None)
) -> pd.DataFrame:
    """Test a `share` of the variants. The column `test` says where each p comes from."""
    places, is_case = np.arange(len(study.variants))[share], cases_of(nulls.group.trait)
    genotypes, counter = (
        study.genotypes.for_people(nulls.group.people),
        GroupCounter(np.array([is_case, ~is_case])),
    )
    results, counts = np.empty((len(places), 4)), np.empty((len(places), 3, 2), np.int32)
    refit: AdditiveTest = "wald" if nulls.kind == "plain" else "lrt"

    @lru_cache(threads + 1)
    def tests_of(part: int) -> _Tests:
        return _Tests(nulls.of_part(part), counter, refit)

    def test(rows: Indices) -> None:
        own = places[rows]
        results[rows], counts[rows] = tests_of(nulls.part[own[0]]).run(
            genotypes.exact(own), nulls.variance_ratio[own]
        )

    parts = pd.Series(places).groupby(nulls.part[places]).indices.values()
    blocks = [rows[span] for rows in parts for span in spans(len(rows), genotypes.block)]
    list(parallel(test, blocks, threads, "GWAS"))
    ratio = nulls.variance_ratio[places]
    results[:, :2] /= nulls.attenuation(places)[:, None]
    results[:, 1:3] *= np.c_[np.sqrt(ratio), 1 / ratio]
    return _table(study.variants[share], results, counts, counter.sizes, build)


def gwas_facts(nulls: NullModels) -> GwasFacts:
    cases = int(cases_of(nulls.group.trait).sum())
    return GwasFacts(kind=nulls.kind, cases=cases, controls=len(nulls.group) - cases)


class _Tests:
    """The score test of each variant against one null model, and a refit of the promising ones."""

    def __init__(self, null: NullModel, counter: GroupCounter, refit: AdditiveTest) -> None:
        self._null, self._counter, self._refit = null, counter, refit
        self._scores = ScoreTests(len(null.group), [null])

    def run(self, values: Array, variance_ratio: Floats) -> tuple[Floats, Array]:
        """Each variant's effect, its error, chi-square and test, and its genotype counts."""
        scores = self._scores.test(values)
        chi2, few = scores.chi2[:, 0], scores.few[:, 0]
        results = np.c_[scores.effect, scores.error, chi2, np.zeros(len(chi2))]
        counts = self._counter.count(nearest_calls(values))
        least = np.where(few | (self._refit != "wald"), REFIT_CHI2, WALD_CHI2)
        promising = np.flatnonzero(chi2 / variance_ratio > least)
        refits = self._scores.refit(values[promising], wald=self._refit == "wald")
        for row, *refit in zip(promising, *refits, strict=True):
            firth = few[row] or _is_separated(counts[row], self._counter.sizes)
            test: AdditiveTest = "firth" if firth else self._refit
            if firth or np.isnan(refit[0]):
                refit = list(LikelihoodTests(self._null).additive(values[row], test))
            results[row] = *refit, _TESTS.index(test)
        return results, counts


def _is_separated(counts: Array, sizes: Array) -> bool:
    """Whether a threshold on the genotype puts all of one class on one side."""
    seen = np.array([sizes - counts.sum(axis=0), counts[HET], counts[HOM_ALT]]) > 0
    lowest, highest = seen.argmax(axis=0), 2 - seen[::-1].argmax(axis=0)
    return bool((lowest >= highest[::-1]).any())


def _table(
    variants: pd.DataFrame, results: Floats, counts: Array, sizes: Array, build: str
) -> pd.DataFrame:
    """GWAS-SSF allows no blank, so an untested variant has no effect, an infinite error and p = 1."""
    tested = np.isfinite(results).all(axis=1, keepdims=True)
    effect, error, chi2, test = np.where(tested, results, [0, np.inf, 0, -1]).T
    evidence = neg_log10_p(chi2).clip(NO_EVIDENCE)
    called, alt = sizes - counts[:, NO_CALL], counts[:, HET] + 2 * counts[:, HOM_ALT]
    with np.errstate(invalid="ignore"):
        frequency = alt / (2 * called)
    return pd.DataFrame(
        {
            "chromosome": variants["chrom"].replace({} if build == "other" else _SSF_CHROMOSOMES),
            "base_pair_location": variants["pos"],
            "effect_allele": variants["alt"],
            "other_allele": variants["ref"],
            "beta": effect,
            "standard_error": error,
            "effect_allele_frequency": alt.sum(axis=1) / (2 * called.sum(axis=1).clip(1)),
            "neg_log_10_p_value": evidence,
            "p_value": 10**-evidence,
            "rsid": variants["id"].where(variants["id"].str.fullmatch(r"rs[0-9]+")),
            "n": called.sum(axis=1),
            "variant": variants["variant"],
            "test": pd.array(_TESTS, dtype="str").take(test.astype(int)),
            **{
                f"{name}_{group}": values[:, index]
                for name, values in {"n": called, "alt_count": alt, "frequency": frequency}.items()
                for index, group in enumerate(["cases", "controls"])
            },
            "id": variants["id"].mask(variants["id"] == "."),
        }
    )
