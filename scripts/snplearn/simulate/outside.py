"""The GWAS of another study of the same disease, drawn without its people."""

import numpy as np
import pandas as pd
from scipy.special import ndtr

from snplearn.core.arrays import Calls

ADDITIVE = ["apoe", "additive", "polygenic"]
_SITE = {
    "chrom": "chromosome",
    "pos": "base_pair_location",
    "alt": "effect_allele",
    "ref": "other_allele",
}


def outside_statistics(
    variants: pd.DataFrame, calls: Calls, people: int, rng: np.random.Generator
) -> pd.DataFrame:
    """As GWAS-SSF, for a run of whole blocks. Half of its people are cases, and its LD is that of `calls`."""
    varies = (~variants["rare"]).to_numpy() & (calls.std(axis=1) > 0)
    variants, calls = variants[varies], calls[varies]
    block, spread = variants["block"].to_numpy(), calls.std(axis=1)
    r = np.corrcoef(calls) * (block[:, None] == block)
    error = 2 / (spread * np.sqrt(people))
    effects = variants["effect"].where(variants["role"].isin(ADDITIVE), 0).to_numpy()
    z = r @ (effects / error) + np.linalg.cholesky(r + 1e-6 * np.eye(len(r))) @ rng.normal(
        size=len(r)
    )
    return (
        variants[list(_SITE)]
        .rename(columns=_SITE)
        .assign(
            beta=z * error,
            standard_error=error,
            effect_allele_frequency=calls.mean(axis=1) / 2,
            p_value=2 * ndtr(-np.abs(z)),
            n=people,
        )
    )
