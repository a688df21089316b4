"""Simulated families under the hazard of family risk, drawn person by person and with no grid."""

import numpy as np
import pandas as pd

from snplearn.core.errors import InputError
from snplearn.family.hazard import Hazard
from snplearn.family.pedigree import parse_pedigree
from support import DEFAULTS

SETTINGS = DEFAULTS.family_risk
HAZARD = Hazard(SETTINGS)
AGES = np.arange(0, 130, 0.25)
SCORE_EFFECT = np.log(1.35) / HAZARD.attenuation(of_odds=False)
NUCLEAR = [(-1, -1), (-1, -1), (0, 1), (0, 1), (0, 1)]


def parsed(cells):
    return parse_pedigree(cells, lambda *parts: InputError(parts), "the test")


def inherit(rng, parents, count, effect=SCORE_EFFECT):
    """Each (people, families): the genotype, as in 34, the score, and the log hazard."""
    alleles, values = [], []

    def founder():
        return rng.choice([2, 3, 4], (2, count), p=[0.075, 0.788, 0.137]), rng.normal(
            size=(2, count)
        )

    for pair in parents:
        given = [founder() if parent < 0 else (alleles[parent], values[parent]) for parent in pair]
        alleles.append(np.array([np.where(rng.random(count) < 0.5, *own) for own, _ in given]))
        values.append((given[0][1] + given[1][1]) / 2 + rng.normal(0, 0.5**0.5, (2, count)))
    alleles, (score, rest) = np.sort(alleles, axis=1), np.array(values).swapaxes(0, 1)
    genotype = 10 * alleles[:, 0] + alleles[:, 1]
    ratios = np.zeros(45)
    ratios[[22, 23, 33, 24, 34, 44]] = HAZARD.log_ratios
    return (
        genotype,
        score,
        ratios[genotype] + effect * score + np.sqrt(HAZARD.sd**2 - effect**2) * rest,
    )


def onsets(rng, log_hazard, sex):
    reached = rng.exponential(size=log_hazard.shape) / np.exp(log_hazard)
    return np.where(
        sex, *(np.interp(reached, each, AGES) for each in HAZARD.cumulative(AGES).T[::-1])
    )


def random_parents(rng, size):
    """Anyone earlier may be a parent, so there are loops. Men have even numbers."""
    return [
        tuple(rng.choice([-1, *range(sex, person, 2)]) for sex in (0, 1)) for person in range(size)
    ]


def simulate_families(rng, parents, count=1, other_causes=0.0, effect=SCORE_EFFECT):
    """A pedigree's cells, and each person's `onset`. People were last seen between 60 and 95."""
    genotype, score, log_hazard = inherit(rng, parents, count, effect)
    sex = np.arange(len(parents))[:, None] % 2 + np.zeros(count, int)
    onset = onsets(rng, log_hazard, sex)
    anyone = onsets(rng, inherit(rng, [(-1, -1)] * len(parents), count)[2], sex)
    recorded, seen = (
        np.where(rng.random(sex.shape) < other_causes, anyone, onset),
        rng.uniform(60, 95, sex.shape),
    )

    def names(people):
        return np.array(
            [
                ["" if person < 0 else f"f{family}_{person}" for family in range(count)]
                for person in people
            ]
        )

    columns = dict(
        zip(
            ["person", "father", "mother"],
            map(names, [range(len(parents)), *zip(*parents, strict=True)]),
            strict=True,
        )
    )
    columns |= {
        "sex": sex + 1,
        "affected": (recorded < seen) * 1,
        "age": np.minimum(recorded, seen).round(2),
    }
    columns |= {"apoe": genotype, "polygenic": score.round(3)}
    return pd.DataFrame({name: each.T.ravel() for name, each in columns.items()}).astype(
        str
    ), onset.T.ravel()


def by_simulation(rng, cells, subject, other_causes, draws=1_000_000):
    """The subject's risk by 85 and everyone's copies of e4, in families weighted by the records."""
    people = parsed(cells).people
    genotype, score, log_hazard = inherit(rng, people[["father", "mother"]].to_numpy(), draws)
    scores = people["polygenic"].to_numpy()
    if (measured := ~np.isnan(scores)).any():  # a normal draw is conditioned by regression
        covariance = np.cov(score)
        log_hazard += (
            SCORE_EFFECT
            * covariance[:, measured]
            @ np.linalg.solve(
                covariance[measured][:, measured], scores[measured, None] - score[measured]
            )
        )
    log_hazard += HAZARD.log_factors(people)[:, None]
    anyone, weight = inherit(rng, [(-1, -1)], draws)[2][0], np.ones(draws)

    def record(logs, affected, age, sex):
        hazard = np.exp(logs) * HAZARD.cumulative(np.array(age))[sex]
        return np.exp(-hazard) * hazard**affected

    for row, (affected, age, sex, typed) in enumerate(
        people[["affected", "age", "sex", "apoe"]].itertuples(index=False)
    ):
        if not np.isnan(affected):
            doubt = other_causes * (row != subject)
            weight *= (1 - doubt) * record(log_hazard[row], affected, age, sex) / record(
                anyone, affected, age, sex
            ).mean() + doubt
        weight *= typed < 0 or genotype[row] == [22, 23, 33, 24, 34, 44][typed]
    now, later = (
        record(log_hazard[subject], 0, age, people["sex"][subject])
        for age in (people["age"][subject], 85)
    )
    copies = (genotype // 10 == 4) * 1 + (genotype % 10 == 4)
    return np.average(1 - later / now, weights=weight), np.array(
        [np.bincount(row, weight, 3) for row in copies]
    ) / weight.sum()
