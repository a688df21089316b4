"""Models against each other, on the same unrelated test people."""

from itertools import combinations

import pandas as pd

from snplearn.traits.study import Participants
from snplearn.traits.trait import Adjustment


def compare_models(predictions: pd.DataFrame, participants: Participants) -> pd.DataFrame:
    """Every two models in every split: tests of the adjusted measure, and correlated residual scores."""
    rows = []
    for key, test in predictions[predictions["unrelated"]].groupby(
        ["snp_set", "split"], sort=False
    ):
        score, adjusted, strata = (
            test.pivot(index="person", columns="model", values=name)
            for name in ("score", "score_adjusted", "stratum")
        )
        group = participants.group(score.index.to_numpy())
        given = Adjustment(group.covariates, strata.iloc[:, 0].to_numpy())
        pearson, spearman = adjusted.corr(), adjusted.rank().corr()
        for one, other in combinations(test["model"].unique(), 2):
            tests = group.trait.compare(score[one].to_numpy(), score[other].to_numpy(), given)
            rows.append((*key, one, other, *tests, pearson.at[one, other], spearman.at[one, other]))
    columns = [
        "snp_set",
        "split",
        "model",
        "other_model",
        *participants.trait.kind.comparison,
        "pearson",
        "spearman",
    ]
    return pd.DataFrame(rows, columns=columns)
