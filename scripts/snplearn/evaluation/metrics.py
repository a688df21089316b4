"""Test people's predictions, and how good they are."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from snplearn.association.null_model import NullModel
from snplearn.core.arrays import Flags, Floats, Indices
from snplearn.stats.linear import residual_score
from snplearn.traits.roles import TEST, VALIDATION
from snplearn.traits.study import Participants
from snplearn.traits.trait import Adjustment, Group, Trait, beside_score

KEYS = ["model", "snp_set", "split"]
STRATA, FEWEST_IN_STRATUM = 20, 10
WIDEST_STRATUM = 0.5  # in log odds


def risk_strata(group: Group) -> Indices:
    """Number the sets of these people whose covariates, cohort and PCs predict the same risk."""
    group = group.for_training(np.arange(len(group)))
    risk = np.round(NullModel(group).offset(group), 8)
    count = np.clip(len(group) // FEWEST_IN_STRATUM, 1, STRATA)
    quantile = np.searchsorted(np.quantile(risk, np.arange(1, count) / count), risk)
    # A quantile can straddle the gap between two cohorts of very different risk.
    lowest = pd.Series(risk).groupby(quantile).transform("min").to_numpy()
    band = (risk - lowest) // WIDEST_STRATUM
    strata: Indices = np.unique(quantile + STRATA * band, return_inverse=True)[1]
    return strata


@dataclass(frozen=True)
class Evaluation:
    """People in whom scores are measured."""

    trait: Trait
    given: Adjustment
    unrelated: Flags

    @classmethod
    def among(cls, participants: Participants, people: Indices) -> Evaluation:
        group = participants.group(people)
        given = Adjustment(group.covariates, risk_strata(group))
        return cls(group.trait, given, participants.unrelated_among(people))

    def adjusted(self, score: Floats) -> float:
        """The headline measure."""
        return self.trait.discrimination(score, self.given)

    def measure(self, score: Floats) -> dict[str, float]:
        return self.trait.metrics(score, self.given, self.unrelated)


def measure_scores(participants: Participants, people: Indices, score: Floats) -> dict[str, float]:
    """One row of the metrics table, for any test people."""
    return Evaluation.among(participants, people).measure(score)


def by_split(participants: Participants, role: int) -> dict[int, Evaluation]:
    return {
        split: Evaluation.among(participants, participants.members(split, role))
        for split in participants.splits
    }


def predict_test_people(scores: pd.DataFrame, participants: Participants) -> pd.DataFrame:
    """The predictions table, with each row's `person`."""
    table = scores[scores["role"] == TEST].drop(columns="role").reset_index(drop=True)
    samples = participants.samples.take(table["person"].to_numpy()).reset_index(drop=True)
    score, testing = table["score"].to_numpy(), by_split(participants, TEST)
    residual, unrelated, strata = (np.empty(len(table), kind) for kind in (float, bool, int))
    for (*_, split), rows in table.groupby(KEYS).indices.items():
        residual[rows] = residual_score(score[rows], testing[split].given.covariates)
        unrelated[rows], strata[rows] = testing[split].unrelated, testing[split].given.strata
    return table[KEYS].assign(
        sample=samples["sample"],
        **samples[list(participants.trait.kind.columns)],
        score=score,
        **beside_score(participants.trait.kind, score),
        score_adjusted=residual,
        unrelated=unrelated,
        stratum=strata + 1,
        person=table["person"],
    )


def metrics_table(scores: pd.DataFrame, participants: Participants) -> pd.DataFrame:
    """The covariates' measure uses no variants. The validation people's is there to choose a model by."""
    testing, tuning = by_split(participants, TEST), by_split(participants, VALIDATION)
    measure = participants.trait.kind.measure
    baseline = {split: _by_covariates(participants, split) for split in participants.splits}
    rows = []
    for (model, snp_set, split), table in scores.groupby(KEYS, sort=False):
        test, validation = (
            table.loc[table["role"] == role, "score"].to_numpy() for role in (TEST, VALIDATION)
        )
        rows.append(
            {"model": model, "snp_set": snp_set, "split": split}
            | testing[split].measure(test)
            | {
                f"{measure}_covariates": baseline[split],
                f"{measure}_validation": tuning[split].adjusted(validation),
            }
        )
    return pd.DataFrame(rows)


def _by_covariates(participants: Participants, split: int) -> float:
    test = participants.roles[split - 1] == TEST
    outside = participants.covariates[~test]
    response = participants.trait.take(~test).response(np.zeros(len(outside)))
    effects = np.linalg.lstsq(outside - outside.mean(axis=0), response, 1e-8)[0]
    return participants.trait.take(test).discrimination(participants.covariates[test] @ effects)


def metrics_by_group(predictions: pd.DataFrame, participants: Participants) -> pd.DataFrame:
    """The raw measure within each cohort, sex and e4 count."""
    groups, trait = list(_groups(participants.samples)), participants.trait
    rows = []
    for key, test in predictions.groupby(KEYS, sort=False):
        person, score, unrelated = (
            test[name].to_numpy() for name in ("person", "score", "unrelated")
        )
        for grouping, group, members in groups:
            if (chosen := members[person]).any():
                own = trait.take(person[chosen])
                rows.append(
                    (
                        *key,
                        grouping,
                        group,
                        *own.counts.values(),
                        *own.interval(score[chosen], unrelated[chosen]),
                    )
                )
    measures = [trait.kind.measure + end for end in ("", "_low", "_high")]
    return pd.DataFrame(rows, columns=[*KEYS, "grouping", "group", *trait.counts, *measures])


def _groups(samples: pd.DataFrame) -> Iterator[tuple[str, str, Flags]]:
    e4 = samples["e4"].map({0: "0", 1: "1", 2: "2"})
    for grouping, labels in {"cohort": samples["cohort"], "sex": samples["sex"], "e4": e4}.items():
        for group in sorted(labels.dropna().unique()):
            yield grouping, group, (labels == group).to_numpy()


def metrics_by_part(scores: pd.DataFrame, participants: Participants) -> pd.DataFrame:
    """Measure each part alone, for models whose score is a sum of named parts."""
    rows = [
        dict(zip(KEYS, key, strict=True))
        | {"part": str(name).removeprefix("part_")}
        | measure_scores(participants, test["person"].to_numpy(), values.to_numpy())
        for key, test in scores[scores["role"] == TEST].groupby(KEYS, sort=False)
        for name, values in test.filter(like="part_").dropna(axis=1).items()
    ]
    kind = participants.trait.kind
    headline = [kind.headline + end for end in ("", "_low", "_high")]
    return pd.DataFrame(rows, columns=[*KEYS, "part", kind.measure, *headline])
