"""Test people's predictions, and how good they are."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import expit

from snplearn.arrays import Flags, Floats, Indices
from snplearn.cohort.splits import TEST, VALIDATION
from snplearn.cohort.study import Cohort
from snplearn.genotypes.apoe import allele_count
from snplearn.stats.linear import residuals, with_intercept
from snplearn.stats.logistic import fit_logistic
from snplearn.stats.roc import auc, auc_interval, average_precision

KEYS = ["model", "snp_set", "split"]
STRATA, FEWEST_IN_STRATUM = 20, 10
WIDEST_STRATUM = 0.5  # in log odds


def residual_score(score: Floats, covariates: Floats) -> Floats:
    """The score with covariates, cohort and PCs regressed out. Rounding keeps ties tied."""
    return np.round(residuals(score, covariates), 10)


def risk_strata(status: Floats, covariates: Floats) -> Indices:
    """Number the groups of these people whose covariates, cohort and PCs predict the same risk."""
    design, ridge = with_intercept(covariates), np.r_[1e-8, np.ones(covariates.shape[1])]
    log_odds = np.round(design @ fit_logistic(design, status, ridge=ridge).coefficients, 8)
    count = np.clip(len(status) // FEWEST_IN_STRATUM, 1, STRATA)
    quantile = np.searchsorted(np.quantile(log_odds, np.arange(1, count) / count), log_odds)
    # A quantile can straddle the gap between two cohorts of very different risk.
    lowest = pd.Series(log_odds).groupby(quantile).transform("min").to_numpy()
    band = (log_odds - lowest) // WIDEST_STRATUM
    strata: Indices = np.unique(quantile + STRATA * band, return_inverse=True)[1]
    return strata


@dataclass(frozen=True)
class Judges:
    """People on whom scores are measured."""

    is_case: Flags
    covariates: Floats
    strata: Indices
    unrelated: Flags

    @classmethod
    def of(cls, cohort: Cohort, people: Indices) -> "Judges":
        status, covariates = cohort.status[people], cohort.covariates[people]
        return cls(
            status == 1, covariates, risk_strata(status, covariates), cohort.unrelated_among(people)
        )

    def adjusted_auc(self, score: Floats) -> float:
        return auc(score, self.is_case, self.strata)

    def measure(self, score: Floats) -> dict[str, float]:
        """One row of the metrics table. A person is called a case when their log odds are above 0."""
        is_case, called = self.is_case, score > 0
        raw = auc_interval(score, is_case, self.unrelated)
        adjusted = auc_interval(score, is_case, self.unrelated, self.strata)
        sensitivity, specificity = called[is_case].mean(), 1 - called[~is_case].mean()
        return {
            "auc": raw.value,
            "auc_low": raw.low,
            "auc_high": raw.high,
            "auc_adjusted": adjusted.value,
            "auc_adjusted_low": adjusted.low,
            "auc_adjusted_high": adjusted.high,
            "accuracy": np.mean(called == is_case),
            "balanced_accuracy": (sensitivity + specificity) / 2,
            "sensitivity": sensitivity,
            "specificity": specificity,
            "average_precision": average_precision(score, is_case),
            "cases": int(is_case.sum()),
            "controls": int((~is_case).sum()),
            "auc_residual": auc(residual_score(score, self.covariates), is_case),
        }


def measure_scores(cohort: Cohort, people: Indices, score: Floats) -> dict[str, float]:
    """One row of the metrics table, for any test people of the cohort."""
    return Judges.of(cohort, people).measure(score)


def _judges(cohort: Cohort, role: int) -> dict[int, Judges]:
    return {split: Judges.of(cohort, cohort.members(split, role)) for split in cohort.splits}


def predict_test_people(scores: pd.DataFrame, cohort: Cohort) -> pd.DataFrame:
    """The predictions table, with each row's `person`."""
    table = scores[scores["role"] == TEST].drop(columns="role").reset_index(drop=True)
    people = cohort.people.take(table["person"].to_numpy()).reset_index(drop=True)
    score, judges = table["score"].to_numpy(), _judges(cohort, TEST)
    residual, unrelated, strata = (np.empty(len(table), kind) for kind in (float, bool, int))
    for (*_, split), rows in table.groupby(KEYS).indices.items():
        residual[rows] = residual_score(score[rows], judges[split].covariates)
        unrelated[rows], strata[rows] = judges[split].unrelated, judges[split].strata
    return table[KEYS].assign(
        sample=people["sample"],
        status=people["status"].astype(int),
        score=score,
        probability=expit(score),
        score_adjusted=residual,
        unrelated=unrelated,
        stratum=strata + 1,
        person=table["person"],
    )


def metrics_table(scores: pd.DataFrame, cohort: Cohort) -> pd.DataFrame:
    """`auc_covariates` uses no variants. `auc_validation` is adjusted, and there to choose a model by."""
    testing, tuning = _judges(cohort, TEST), _judges(cohort, VALIDATION)
    baseline = {split: _covariate_auc(cohort, split) for split in cohort.splits}
    rows = []
    for (model, snp_set, split), table in scores.groupby(KEYS, sort=False):
        test, validation = (
            table.loc[table["role"] == role, "score"].to_numpy() for role in (TEST, VALIDATION)
        )
        rows.append(
            {"model": model, "snp_set": snp_set, "split": split}
            | testing[split].measure(test)
            | {
                "auc_covariates": baseline[split],
                "auc_validation": tuning[split].adjusted_auc(validation),
            }
        )
    return pd.DataFrame(rows)


def _covariate_auc(cohort: Cohort, split: int) -> float:
    test = cohort.fates[split - 1] == TEST
    outside = cohort.covariates[~test]
    effects = np.linalg.lstsq(outside - outside.mean(axis=0), cohort.status[~test], 1e-8)[0]
    return auc(cohort.covariates[test] @ effects, cohort.status[test] == 1)


def metrics_by_group(predictions: pd.DataFrame, cohort: Cohort) -> pd.DataFrame:
    """AUC within each cohort, sex and e4 count."""
    groups = list(_groups(cohort.people))
    rows = []
    for key, test in predictions.groupby(KEYS, sort=False):
        person, score, unrelated = (
            test[name].to_numpy() for name in ("person", "score", "unrelated")
        )
        is_case = test["status"].to_numpy() == 1
        for grouping, group, members in groups:
            if (chosen := members[person]).any():
                interval = auc_interval(score[chosen], is_case[chosen], unrelated[chosen])
                cases = int(is_case[chosen].sum())
                rows.append((*key, grouping, group, cases, int(chosen.sum()) - cases, *interval))
    columns = ["grouping", "group", "cases", "controls", "auc", "auc_low", "auc_high"]
    return pd.DataFrame(rows, columns=KEYS + columns)


def _groups(people: pd.DataFrame) -> Iterator[tuple[str, str, Flags]]:
    e4 = allele_count(people["apoe"], "e4").map({0: "0", 1: "1", 2: "2"})
    for grouping, labels in {"cohort": people["cohort"], "sex": people["sex"], "e4": e4}.items():
        for group in sorted(labels.dropna().unique()):
            yield grouping, group, (labels == group).to_numpy()


def metrics_by_part(scores: pd.DataFrame, cohort: Cohort) -> pd.DataFrame:
    """For models whose score is a sum of named parts: each part's results alone."""
    rows = [
        dict(zip(KEYS, key, strict=True))
        | {"part": str(name).removeprefix("part_")}
        | measure_scores(cohort, test["person"].to_numpy(), values.to_numpy())
        for key, test in scores[scores["role"] == TEST].groupby(KEYS, sort=False)
        for name, values in test.filter(like="part_").dropna(axis=1).items()
    ]
    return pd.DataFrame(
        rows,
        columns=[*KEYS, "part", "auc", "auc_adjusted", "auc_adjusted_low", "auc_adjusted_high"],
    )
