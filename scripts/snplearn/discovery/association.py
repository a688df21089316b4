"""The GWAS of all unrelated people, as a GWAS-SSF table."""

import numpy as np
import pandas as pd

from snplearn.arrays import Array, Floats, nearest_calls
from snplearn.cohort.study import Study
from snplearn.genotypes.bits import HET, HOM_ALT, NO_CALL, GroupCounter
from snplearn.stats.genotypic import Associations
from snplearn.stats.score_test import Sample, ScoreTests, neg_log10_p

# Refit when p is under 0.02, or under 0.001 where Firth's method has had its say on the carriers.
REFIT_CHI2 = 5.4
REFIT_FEW_CHI2 = 10.8
_SSF_CHROMOSOMES = {"X": "23", "Y": "24", "MT": "25"}


def associate(study: Study, build: str, threads: int) -> pd.DataFrame:
    """`test` says where each p comes from: score, wald (a full refit) or firth."""
    cohort = study.cohort
    people = np.flatnonzero(cohort.people["unrelated"])
    genotypes, status, covariates = (
        study.genotypes.of(people),
        cohort.status[people],
        cohort.covariates[people],
    )
    tests = ScoreTests(len(people), [Sample(np.arange(len(people)), status, covariates)])
    exact, counter = (
        Associations(status, covariates),
        GroupCounter(np.array([status == 1, status == 0])),
    )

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
