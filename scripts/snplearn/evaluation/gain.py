"""What a model adds to what is known without it: covariates, APOE, a published score or another SNP set."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import ndtr

from snplearn.association.null_model import NullModel
from snplearn.core.arrays import Flags, Floats
from snplearn.evaluation.metrics import KEYS
from snplearn.genotypes import apoe
from snplearn.stats.linear import residual_score, with_intercept
from snplearn.stats.roc import Z_95
from snplearn.traits.roles import FIT, TEST, VALIDATION
from snplearn.traits.study import Participants
from snplearn.traits.trait import Group, Trait

COVARIATES, APOE, OTHER_SET = "covariates", "apoe", "snp_set:{}"
# The weight of what a calibrated score adds lies near this prior, which steadies it in few people.
USUAL_WEIGHT, PRIOR_PRECISION, LEAST_WEIGHT = 1.0, 4.0, 0.05


@dataclass(frozen=True)
class Predictor:
    """A fit to training people. Its arrays cover everyone, with NaN for those whom a model has seen."""

    trait: Trait
    trains: Flags
    terms: Floats
    score: Floats

    @classmethod
    def of_covariates(cls, everyone: Group, trains: Flags) -> Predictor:
        score = NullModel(everyone.take(trains)).offset(everyone)
        return cls(everyone.trait, trains, everyone.covariates, score)

    def plus(self, score: Floats) -> Predictor:
        """With the part of a score that does not follow from the terms so far."""
        known, new = np.isfinite(score + self.score), np.full(len(score), np.nan)
        new[known] = residual_score(score[known], self.terms[known])
        tuning = known & self.trains
        fit = self.trait.take(tuning).regress(
            with_intercept(new[tuning]),
            offset=(self.score + USUAL_WEIGHT * new)[tuning],
            ridge=np.array([1e-6, PRIOR_PRECISION]),
        )
        weight = max(USUAL_WEIGHT + fit.coefficients[1], LEAST_WEIGHT)
        return replace(self, terms=np.c_[self.terms, new], score=self.score + weight * new)


def gain_table(
    scores: pd.DataFrame, participants: Participants, published: Collection[str]
) -> pd.DataFrame:
    """`scores` are of validation and test people, and a `published` score's of fit people too."""
    rows = [
        row
        for split, own in scores.groupby("split")
        for row in _in_split(own, participants, split, published)
    ]
    measure = participants.trait.kind.measure
    columns = [
        *KEYS,
        "baseline",
        f"{measure}_baseline",
        f"{measure}_with",
        "gain",
        "gain_low",
        "gain_high",
        "p",
    ]
    return pd.DataFrame(rows, columns=columns)


def _in_split(
    scores: pd.DataFrame, participants: Participants, split: Any, published: Collection[str]
) -> Iterator[tuple[Any, ...]]:
    trains, test = (
        np.isin(participants.roles[split - 1], [FIT, VALIDATION]),
        participants.members(split, TEST),
    )
    everyone, trait = (
        participants.everyone.for_training(np.flatnonzero(trains)),
        participants.trait.take(test),
    )
    by_model = {
        key: rows.set_index("person")["score"].reindex(everyone.people).to_numpy()
        / everyone.trait.unit
        for key, rows in scores.groupby(["model", "snp_set"], sort=False)
    }
    clinical = {COVARIATES: Predictor.of_covariates(everyone, trains)}
    if (alleles := _apoe_terms(participants.samples)).size:
        with_apoe = replace(everyone, covariates=np.c_[everyone.covariates, alleles])
        clinical[APOE] = Predictor.of_covariates(with_apoe, trains)
    fullest = [*clinical.values()][-1]
    beside = {key: fullest.plus(score) for key, score in by_model.items()}
    widening = Z_95 * np.sqrt(len(test) / participants.unrelated_among(test).sum())

    for (model, snp_set), score in by_model.items():
        baselines = clinical | {name: beside[name, snp_set] for name in published if name != model}
        baselines |= {
            OTHER_SET.format(other): each
            for (name, other), each in beside.items()
            if name == model and other != snp_set
        }
        for name, baseline in baselines.items():
            before, after = (
                each.score[test].round(10) for each in (baseline, baseline.plus(score))
            )
            base, (gain, error) = trait.discrimination(before), trait.gap(after, before)
            margin = widening * error
            # Only a gain counts, so p is under 0.05 just where the interval lies above 0.
            p = np.minimum(2 * ndtr(-Z_95 * gain / np.maximum(margin, 1e-12)), 1)
            yield (
                model,
                snp_set,
                split,
                name,
                base,
                base + gain,
                gain,
                gain - margin,
                gain + margin,
                p,
            )


def _apoe_terms(samples: pd.DataFrame) -> Floats:
    """Copies of e4 and of e2, and e4/e4 apart. An unknown genotype counts as the average one."""
    e4, e2 = samples["e4"], apoe.allele_count(samples["apoe"], "e2")
    terms = pd.DataFrame({"e4": e4, "e2": e2, "both": (e4 - 1).clip(lower=0)})
    terms = terms.loc[:, terms.nunique() > 1]
    return terms.fillna(terms.mean()).to_numpy(float)
