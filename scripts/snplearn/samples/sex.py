"""The check of each person's stated sex against their heterozygosity on X."""

import logging

import numpy as np
import pandas as pd

from snplearn.core.arrays import Floats
from snplearn.core.errors import InputError
from snplearn.genotypes.builds import BUILDS
from snplearn.genotypes.matrix import Genotypes
from snplearn.samples.heterozygosity import inbreeding

log = logging.getLogger(__name__)

# On the inbreeding coefficient of X, which is near 0 in females and 1 in males.
MALE_AT_LEAST, FEMALE_AT_MOST = 0.3, 0.9
# Past this share of a sex, mismatches are the data's doing: inbred stock, or one small region.
LARGEST_MISMATCH = 0.1
FEWEST_SUSPECT = 10
LARGEST_UNCLEAR = 0.15


def x_inbreeding(genotypes: Genotypes, variants: pd.DataFrame, build: str) -> Floats:
    """The inbreeding coefficient of X, outside its pseudoautosomal ends."""
    start, end = BUILDS.get(build, {}).get("x_outside_par", (0, np.inf))
    return inbreeding(
        genotypes, variants[(variants["chrom"] == "X") & variants["pos"].between(start, end)]
    )


def mismatched(sex: pd.Series[str], on_x: pd.Series[float]) -> pd.Series[bool] | None:
    """Whose X contradicts their stated sex. None if no one can be judged."""
    wrong = ((sex == "male") & (on_x < MALE_AT_LEAST)) | (
        (sex == "female") & (on_x > FEMALE_AT_MOST)
    )
    checked = sex.isin(["male", "female"]) & on_x.notna()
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
        return None
    # Where many of a sex lie between the limits, those beyond are only its tail.
    unclear = on_x.between(MALE_AT_LEAST, FEMALE_AT_MOST).groupby(sex).transform("mean")
    judged = checked & (unclear <= LARGEST_UNCLEAR)
    return wrong & judged if judged.any() else None
