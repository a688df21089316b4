"""Test people's predictions, and how good they are."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from scipy.special import expit

from snplearn.arrays import Flags, Floats, Indices
from snplearn.cohort.splits import TEST
from snplearn.cohort.study import Cohort
from snplearn.genotypes.apoe import allele_count
from snplearn.stats.linear import residuals
from snplearn.stats.roc import auc, auc_interval, average_precision

KEYS = ["model", "snp_set", "split"]


def adjusted(score: Floats, covariates: Floats) -> Floats:
    """The score with covariates, cohort and PCs regressed out. Rounding keeps ties tied."""
    return np.round(residuals(score, covariates), 10)


def predict_test_people(scores: pd.DataFrame, cohort: Cohort) -> pd.DataFrame:
    """The predictions table, with each row's `person` and whether they count as `unrelated`."""
    table = scores[scores["role"] == TEST].drop(columns="role").reset_index(drop=True)
    people = cohort.people.take(table["person"].to_numpy()).reset_index(drop=True)
    score, person = table["score"].to_numpy(), table["person"].to_numpy()
    score_adjusted, unrelated = np.empty(len(table)), np.empty(len(table), bool)
    for rows in table.groupby(KEYS).indices.values():
        score_adjusted[rows] = adjusted(score[rows], cohort.covariates[person[rows]])
        unrelated[rows] = cohort.unrelated_among(person[rows])
    return table[KEYS].assign(
        sample=people["sample"],
        status=people["status"].astype(int),
        score=score,
        probability=expit(score),
        score_adjusted=score_adjusted,
        unrelated=unrelated,
        person=person,
    )


def measure(
    is_case: Flags, score: Floats, score_adjusted: Floats, unrelated: Flags
) -> dict[str, float]:
    """One row of the metrics table. A person is called a case when their log odds are above 0."""
    raw = auc_interval(score, is_case, unrelated)
    fair = auc_interval(score_adjusted, is_case, unrelated)
    called = score > 0
    sensitivity, specificity = called[is_case].mean(), 1 - called[~is_case].mean()
    return {
        "auc": raw.value,
        "auc_low": raw.low,
        "auc_high": raw.high,
        "auc_adjusted": fair.value,
        "auc_adjusted_low": fair.low,
        "auc_adjusted_high": fair.high,
        "accuracy": np.mean(called == is_case),
        "balanced_accuracy": (sensitivity + specificity) / 2,
        "sensitivity": sensitivity,
        "specificity": specificity,
        "average_precision": average_precision(score, is_case),
        "cases": int(is_case.sum()),
        "controls": int((~is_case).sum()),
    }


def measure_scores(cohort: Cohort, people: Indices, score: Floats) -> dict[str, float]:
    """`measure`, for any test people of the cohort."""
    fair = adjusted(score, cohort.covariates[people])
    return measure(cohort.status[people] == 1, score, fair, cohort.unrelated_among(people))


def metrics_table(predictions: pd.DataFrame, cohort: Cohort) -> pd.DataFrame:
    """`auc_covariates` is what covariates, cohort and PCs reach with no variants at all."""
    rows = []
    for key, test in predictions.groupby(KEYS, sort=False):
        is_case = test["status"].to_numpy() == 1
        scores = (test[name].to_numpy() for name in ("score", "score_adjusted", "unrelated"))
        rows.append(dict(zip(KEYS, key, strict=True)) | measure(is_case, *scores))
    table = pd.DataFrame(rows)
    baseline = {split: _covariate_auc(cohort, split) for split in cohort.splits}
    return table.assign(auc_covariates=table["split"].map(baseline))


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
