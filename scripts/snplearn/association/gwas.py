"""The GWAS of all unrelated people, as a GWAS-SSF table."""

from dataclasses import replace

import numpy as np
import pandas as pd

from snplearn.association.likelihood import LikelihoodTests
from snplearn.association.null_model import NullModel
from snplearn.association.score_test import ScoreTests, neg_log10_p
from snplearn.core.arrays import Array, Floats, nearest_calls
from snplearn.stats.bits import HET, HOM_ALT, NO_CALL, GroupCounter
from snplearn.traits.case_control import cases_of
from snplearn.traits.study import Study

# Refit when p is under 0.02, or under 0.001 where Firth's method has had its say on the carriers.
REFIT_CHI2 = 5.4
REFIT_FEW_CHI2 = 10.8
_SSF_CHROMOSOMES = {"X": "23", "Y": "24", "MT": "25"}


def associate(study: Study, build: str, threads: int) -> pd.DataFrame:
    """Test every variant. The column `test` says where each p comes from: score, wald or firth."""
    null = NullModel.of_unrelated(study.participants)
    genotypes, is_case = study.genotypes.for_people(null.people), cases_of(null.trait)
    null = NullModel(
        replace(null.group, people=np.arange(len(is_case)))
    )  # the columns of `genotypes`
    tests, exact = ScoreTests(len(is_case), [null]), LikelihoodTests(null)
    counter = GroupCounter(np.array([is_case, ~is_case]))

    def block(span: slice) -> tuple[Floats, Array]:
        values = genotypes.exact(span)
        scores = tests.test(values)
        chi2, effect, few = scores.chi2[:, 0], scores.effect[:, 0], scores.few[:, 0]
        counts = counter.count(nearest_calls(values))
        results = np.c_[
            effect,
            np.abs(effect) / np.sqrt(chi2.clip(1e-30)),
            neg_log10_p(chi2),
            np.zeros(len(chi2)),
        ]
        promising = np.flatnonzero(chi2 > np.where(few, REFIT_FEW_CHI2, REFIT_CHI2))
        for row, beta, error in zip(promising, *tests.refit(values[promising]), strict=True):
            firth = bool(few[row]) or _is_separated(counts[row], counter.sizes)
            if firth or np.isnan(beta):
                results[row] = *exact.additive(values[row], firth=firth), 1 + firth
            else:
                results[row] = beta, error, neg_log10_p((beta / error) ** 2), 1
        return results, counts

    results, counts = map(np.concatenate, zip(*genotypes.scan(block, threads, "GWAS"), strict=True))
    called, alt = counter.sizes - counts[:, NO_CALL], counts[:, HET] + 2 * counts[:, HOM_ALT]
    variants, tested = study.variants, np.isfinite(results[:, 2])
    with np.errstate(invalid="ignore"):
        frequency, overall = alt / (2 * called), alt.sum(axis=1) / (2 * called.sum(axis=1))
    kinds = pd.array(
        ["score", "wald", "firth", "none: no variation beyond the covariates"], dtype="str"
    )
    return pd.DataFrame(
        {
            "chromosome": variants["chrom"].replace({} if build == "other" else _SSF_CHROMOSOMES),
            "base_pair_location": variants["pos"],
            "effect_allele": variants["alt"],
            "other_allele": variants["ref"],
            "beta": results[:, 0],
            "standard_error": results[:, 1],
            "effect_allele_frequency": overall,
            "neg_log_10_p_value": results[:, 2],
            "p_value": 10 ** -results[:, 2],
            "rsid": variants["id"].where(variants["id"].str.fullmatch(r"rs\d+")),
            "n": called.sum(axis=1),
            "variant": variants["variant"],
            "test": kinds.take(np.where(tested, results[:, 3], 3).astype(int)),
            **{
                f"{name}_{group}": values[:, index]
                for name, values in {"n": called, "alt_count": alt, "frequency": frequency}.items()
                for index, group in enumerate(["cases", "controls"])
            },
        }
    )


def _is_separated(counts: Array, sizes: Array) -> bool:
    """Whether a threshold on the genotype puts all of one class on one side."""
    seen = np.array([sizes - counts.sum(axis=0), counts[HET], counts[HOM_ALT]]) > 0
    lowest, highest = seen.argmax(axis=0), 2 - seen[::-1].argmax(axis=0)
    return bool((lowest >= highest[::-1]).any())
