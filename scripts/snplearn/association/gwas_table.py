"""The results of the GWAS, laid out as GWAS-SSF."""

import numpy as np
import pandas as pd

from snplearn.association.multiplicity import NO_EVIDENCE
from snplearn.association.refining import TESTS
from snplearn.association.score_test import neg_log10_p
from snplearn.core.arrays import Array, Floats
from snplearn.stats.bits import HET, HOM_ALT, NO_CALL

_SSF_CHROMOSOMES = {"X": "23", "Y": "24", "MT": "25"}


def gwas_table(
    variants: pd.DataFrame, results: Floats, counts: Array, groups: dict[str, int], build: str
) -> pd.DataFrame:
    """GWAS-SSF allows no blank, so an untested variant has no effect, an infinite error and p = 1."""
    tested = np.isfinite(results).all(axis=1, keepdims=True)
    effect, error, chi2, test = np.where(tested, results, [0, np.inf, 0, -1]).T
    evidence = neg_log10_p(chi2).clip(NO_EVIDENCE)
    called = list(groups.values()) - counts[:, NO_CALL]
    alt = counts[:, HET] + 2 * counts[:, HOM_ALT]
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
            "test": pd.array(TESTS, dtype="str").take(test.astype(int)),
            **{
                f"{name}_{group}": values[:, index]
                for name, values in {"n": called, "alt_count": alt, "frequency": frequency}.items()
                for index, group in enumerate(groups)
                if len(groups) > 1
            },
            "id": variants["id"].mask(variants["id"] == "."),
        }
    )
