"""What a classifier's calls are worth: by how extreme the score is, and by prevalence."""

import numpy as np
import pandas as pd

from snplearn.evaluation.metrics import KEYS
from snplearn.stats.roc import counts_above
from snplearn.traits.case_control import cases_of
from snplearn.traits.roles import TEST, VALIDATION
from snplearn.traits.study import Participants

TAILS = [0.5, 0.375, 0.25, 0.125, 0.05]  # the share of people taken from each end
PREVALENCES = np.round(np.arange(0.05, 0.51, 0.05), 2)


def accuracy_by_quantile(scores: pd.DataFrame, participants: Participants) -> pd.DataFrame:
    """Accuracy among the test people in the two tails of the score."""
    rows, is_case = [], cases_of(participants.trait)
    for key, test in scores[scores["role"] == TEST].groupby(KEYS, sort=False):
        score = test["score"].to_numpy()
        right = (score > 0) == is_case[test["person"]]
        for tail in TAILS:
            low, high = np.quantile(score, [tail, 1 - tail])
            outer = (score <= low) | (score >= high)
            rows.append((*key, tail, int(outer.sum()), right[outer].mean()))
    return pd.DataFrame(rows, columns=[*KEYS, "tail", "people", "accuracy"])


def predictive_values(
    scores: pd.DataFrame, participants: Participants, cost_ratio: float
) -> pd.DataFrame:
    """At threshold 0, and at the one that validation people show to be best for each prevalence."""
    rows, is_case = [], cases_of(participants.trait)
    for key, table in scores.groupby(KEYS, sort=False):
        tuning, test = (table[table["role"] == role] for role in (VALIDATION, TEST))
        levels, cases, controls = counts_above(
            tuning["score"].to_numpy(), is_case[tuning["person"]]
        )
        between = np.r_[(levels[1:] + levels[:-1]) / 2, -np.inf]
        score, sick = test["score"].to_numpy(), is_case[test["person"]]
        for prevalence in PREVALENCES:
            slope = cost_ratio * (1 - prevalence) / prevalence
            optimal = between[np.argmax(cases / cases[-1] - slope * controls / controls[-1])]
            for point, threshold in (("zero", 0.0), ("optimal", optimal)):
                rates = np.mean(score[sick] > threshold), np.mean(score[~sick] <= threshold)
                rows.append((*key, prevalence, point, threshold, *rates))
    columns = ["prevalence", "operating_point", "threshold", "sensitivity", "specificity"]
    return with_predictive_values(pd.DataFrame(rows, columns=KEYS + columns))


def with_predictive_values(rates: pd.DataFrame) -> pd.DataFrame:
    sick, well = rates["prevalence"], 1 - rates["prevalence"]
    true, false = sick * rates["sensitivity"], well * (1 - rates["specificity"])
    cleared = well * rates["specificity"]
    return rates.assign(
        ppv=true / (true + false), fdr=false / (true + false), npv=cleared / (1 - true - false)
    )
