"""Each person's inbreeding coefficient, and the check for contaminated samples."""

import numpy as np
import pandas as pd

from snplearn.core.arrays import Floats, evenly
from snplearn.genotypes.matrix import Genotypes
from snplearn.genotypes.sites import is_autosomal
from snplearn.samples.ancestry import robust_sd
from snplearn.samples.markers import MIN_MAF, is_one_region

MOST_MARKERS = 5000
FEWEST_EXPECTED = 15  # heterozygous calls
# Ancestry and admixture do not take F this low, and nor does one outbred animal in inbred stock.
CONTAMINATED_BELOW = -0.2
DEVIATIONS = 6


def inbreeding(genotypes: Genotypes, variants: pd.DataFrame) -> Floats:
    """F: 1 less observed over expected heterozygosity, or NaN with too few calls to tell.

    `variants` are indexed by their rows in `genotypes`. The common ones are used.
    """
    markers = variants[variants["frequency"].between(MIN_MAF, 1 - MIN_MAF)]
    markers = markers.iloc[evenly(len(markers), MOST_MARKERS)]
    chance = (2 * markers["frequency"] * (1 - markers["frequency"])).to_numpy(np.float32)
    panel = genotypes.take(markers.index.to_numpy())

    def count(span: slice) -> Floats:
        calls = panel.calls(span)
        return np.array([(calls == 1).sum(axis=0), chance[span] @ (calls >= 0)])

    observed, expected = sum(panel.scan(count, threads=1), np.zeros((2, genotypes.sample_count)))
    # Rounding keeps the order of the files' samples out of the table.
    return np.round(1 - observed / np.where(expected >= FEWEST_EXPECTED, expected, np.nan), 4)


def autosomal_inbreeding(genotypes: Genotypes, variants: pd.DataFrame) -> Floats:
    """NaN for one region, all of which anyone may have in two different haplotypes."""
    autosomal = variants[is_autosomal(variants)]
    return inbreeding(genotypes, autosomal.head(0) if is_one_region(autosomal) else autosomal)


def contaminated(coefficients: pd.Series[float]) -> pd.Series[bool]:
    """Who has far too many heterozygotes, both outright and beside the others. Too few is no fault."""
    known = coefficients.dropna()
    if known.empty:
        return coefficients.notna()
    unusual = known.median() - DEVIATIONS * robust_sd(known.to_numpy())
    return coefficients < min(CONTAMINATED_BELOW, unusual)
