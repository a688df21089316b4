"""Models against each other, on the same unrelated test people."""

from itertools import combinations

import numpy as np
import pandas as pd
from scipy.special import bdtr

from snplearn.core.arrays import Flags
from snplearn.stats.roc import delong_test

COLUMNS = ["snp_set", "split", "model", "other_model", "auc_difference", "delong_p"]
COLUMNS += ["only_model_right", "only_other_right", "mcnemar_p", "pearson", "spearman"]


def mcnemar(right: Flags, other_right: Flags) -> tuple[int, int, float]:
    """How many people only each model calls rightly, and the exact two-sided p."""
    first, second = int(np.sum(right & ~other_right)), int(np.sum(other_right & ~right))
    return first, second, min(2 * float(bdtr(min(first, second), first + second, 0.5)), 1.0)


def compare_models(predictions: pd.DataFrame) -> pd.DataFrame:
    """Every two models in every split. DeLong tests adjusted AUCs, and residual scores are correlated."""
    rows = []
    for key, test in predictions[predictions["unrelated"]].groupby(
        ["snp_set", "split"], sort=False
    ):
        wide = test.pivot(index="sample", columns="model")
        is_case = wide["status"].iloc[:, 0].to_numpy() == 1
        score, strata = wide["score"], wide["stratum"].iloc[:, 0].to_numpy()
        right = (score > 0).eq(is_case, axis=0)
        pearson, spearman = wide["score_adjusted"].corr(), wide["score_adjusted"].rank().corr()
        for one, other in combinations(test["model"].unique(), 2):
            rows.append(
                (
                    *(*key, one, other),
                    *delong_test(score[one].to_numpy(), score[other].to_numpy(), is_case, strata),
                    *mcnemar(right[one].to_numpy(), right[other].to_numpy()),
                    *(pearson.at[one, other], spearman.at[one, other]),
                )
            )
    return pd.DataFrame(rows, columns=COLUMNS)
