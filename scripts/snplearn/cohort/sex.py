"""The check of each person's stated sex against their heterozygosity on X."""

import logging

import numpy as np
import pandas as pd

from snplearn.arrays import Floats
from snplearn.cohort.markers import MIN_MAF, evenly
from snplearn.errors import InputError
from snplearn.genotypes.builds import BUILDS
from snplearn.genotypes.matrix import Genotypes

log = logging.getLogger(__name__)

MOST_MARKERS = 5000
FEWEST_EXPECTED = 15  # heterozygous calls in a female
# On the inbreeding coefficient of X, which is near 0 in females and 1 in males.
MALE_AT_LEAST, FEMALE_AT_MOST = 0.3, 0.9
# Past this share of a sex, mismatches are the data's doing: inbred stock, or one small region.
LARGEST_MISMATCH = 0.1
FEWEST_SUSPECT = 10
LARGEST_UNCLEAR = 0.15


def x_inbreeding(genotypes: Genotypes, variants: pd.DataFrame, build: str) -> Floats:
    """1 less observed over expected heterozygosity, or NaN with too few calls on X to tell.

    `variants` are indexed by their rows in `genotypes`.
    """
    start, end = BUILDS.get(build, {}).get("x_outside_par", (0, np.inf))
    usable = (variants["chrom"] == "X") & variants["pos"].between(start, end)
    markers = variants[usable & variants["frequency"].between(MIN_MAF, 1 - MIN_MAF)]
    markers = markers.iloc[evenly(len(markers), MOST_MARKERS)]
    chance = (2 * markers["frequency"] * (1 - markers["frequency"])).to_numpy(np.float32)
    panel = genotypes.take(markers.index.to_numpy())

    def count(span: slice) -> Floats:
        calls = panel.calls(span)
        return np.array([(calls == 1).sum(axis=0), chance[span] @ (calls >= 0)])

    observed, expected = sum(panel.scan(count, threads=1), np.zeros((2, genotypes.people)))
    return 1 - observed / np.where(expected >= FEWEST_EXPECTED, expected, np.nan)


def mismatched(sex: "pd.Series[str]", inbreeding: "pd.Series[float]") -> "pd.Series[bool]":
    wrong = ((sex == "male") & (inbreeding < MALE_AT_LEAST)) | (
        (sex == "female") & (inbreeding > FEMALE_AT_MOST)
    )
    checked = sex.isin(["male", "female"]) & inbreeding.notna()
    by_sex = wrong[checked].groupby(sex[checked]).agg(["mean", "sum"])
    if len(by_sex) == 2 and (by_sex["mean"] > 0.5).all():
        raise InputError(
            "Most males are heterozygous on X and most females are not, so the sexes are coded the "
            "other way round. Use 1 for male and 2 for female, or M and F; or set `qc.sex_check: false`."
        )
    if ((by_sex["mean"] > LARGEST_MISMATCH) & (by_sex["sum"] >= FEWEST_SUSPECT)).any():
        log.warning(
            f"X disagrees with the sex of {wrong.sum():,} of {checked.sum():,} people, which is too "
            "many for the check to be trusted, so it drops no one. Check that the table's rows are right."
        )
        return wrong & False
    # Where many of a sex lie between the limits, those beyond are only its tail.
    unclear = inbreeding.between(MALE_AT_LEAST, FEMALE_AT_MOST).groupby(sex).transform("mean")
    return wrong & (unclear <= LARGEST_UNCLEAR)
