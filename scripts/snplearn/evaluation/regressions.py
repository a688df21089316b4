"""Onset age and pathology against APOE, the classifier and the explainers' measures of risk."""

from collections.abc import Collection

import numpy as np
import pandas as pd
from scipy.special import expit
from statsmodels.regression.linear_model import OLS

from snplearn.core.arrays import Floats
from snplearn.genotypes.apoe import allele_count
from snplearn.stats.linear import independent_columns, orthonormal_basis
from snplearn.traits.roles import TEST

BINS = 6
FEWEST_IN_BIN = 5  # so that no box describes a person
KEYS = ["trait", "snp_set", "predictor"]
ESTIMATES = ["people", "slope", "slope_low", "slope_high", "p"]
QUANTILES = {f"q{percent:02d}": percent / 100 for percent in (5, 25, 50, 75, 95)}


def slope(outcome: Floats, predictor: Floats, adjusted_for: Floats) -> list[float]:
    """ESTIMATES, by least squares among the people for whom everything is known."""
    known = ~np.isnan(np.column_stack([outcome, predictor, adjusted_for])).any(axis=1)
    if known.sum() > adjusted_for.shape[1] + 3:
        basis = orthonormal_basis(adjusted_for[known])
        if independent_columns(predictor[known, None], basis)[0]:
            fit = OLS(outcome[known], np.column_stack([predictor[known], basis])).fit()
            return [int(known.sum()), fit.params[0], *fit.conf_int()[0], fit.pvalues[0]]
    return [int(known.sum()), *[np.nan] * 4]


def held_out_predictors(
    scores: pd.DataFrame, others: dict[str, list[pd.DataFrame]]
) -> dict[str, pd.DataFrame]:
    """By SNP set and person: one model's classifier value and the `others`, as a test person."""
    tested = scores[scores["role"] == TEST]
    predictors = {}
    for snp_set, table in tested.assign(cv=expit(tested["score"]) - 0.5).groupby(
        "snp_set", sort=False
    ):
        means = table.groupby("person")[["cv"]].mean()
        for other in others.get(snp_set, []):
            means = means.join(other.drop(columns="split").groupby("person").mean())
        predictors[snp_set] = means
    return predictors


def regress_outcomes(
    samples: pd.DataFrame,
    outcomes: pd.DataFrame,
    pcs: pd.DataFrame,
    held_out: dict[str, pd.DataFrame],
    apoe_sets: Collection[str] = (),
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The slopes, and the boxes that show them.

    Onset is studied in cases; pathology in everyone, adjusted for status. Predictors are
    adjusted for APOE, but for those of `apoe_sets`, the SNP sets that hold nothing else.
    """
    alleles = pd.DataFrame({"e2": allele_count(samples["apoe"], "e2"), "e4": samples["e4"]})
    alleles = alleles.dropna(axis=1, how="all")
    setting = np.column_stack(
        [pd.get_dummies(samples["cohort"], dtype=float), pcs, samples["status"]]
    )
    slopes, boxes = [], []
    for trait, values in outcomes.items():
        studied = samples["unrelated"] & ((samples["status"] == 1) | (trait != "onset_age"))
        outcome = values.where(studied)
        for snp_set, predictors in [("NA", alleles), *held_out.items()]:
            for name, predictor in predictors.reindex(samples.index).items():
                given = alleles.drop(
                    columns=list(alleles) if snp_set in apoe_sets else name, errors="ignore"
                )
                estimates = slope(
                    outcome.to_numpy(), predictor.to_numpy(float), np.column_stack([setting, given])
                )
                slopes.append([trait, snp_set, name, *estimates, " and ".join(given) or None])
                boxes += [[trait, snp_set, name, *box] for box in _boxes(outcome, predictor)]
    return (
        pd.DataFrame(slopes, columns=[*KEYS, *ESTIMATES, "apoe_adjusted"]),
        pd.DataFrame(boxes, columns=[*KEYS, "middle", "people", *QUANTILES]),
    )


def _boxes(outcome: pd.Series[float], predictor: pd.Series[float]) -> list[list[float]]:
    both = pd.DataFrame({"outcome": outcome, "predictor": predictor}).dropna()
    bins = both["predictor"]
    if bins.nunique() > BINS:
        bins = np.ceil(bins.rank(pct=True) * BINS)
    return [
        [
            group["predictor"].median(),
            len(group),
            *group["outcome"].quantile(list(QUANTILES.values())),
        ]
        for _, group in both.groupby(bins)
        if len(group) >= FEWEST_IN_BIN
    ]
