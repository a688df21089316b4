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
GENOTYPES = [22, 23, 33, 24, 34, 44]
NUCLEAR = [(-1, -1), (-1, -1), (0, 1), (0, 1), (0, 1)]


def parsed(cells):
    return parse_pedigree(cells, lambda *parts: InputError(parts), "the test")


def born(rng, count, father=None, mother=None):
    """(4, count): two alleles, a standard score, and the standard rest of the polygenic value."""
    given = [
        np.r_[
            rng.choice([2, 3, 4], (2, count), p=[0.075, 0.788, 0.137]), rng.normal(size=(2, count))
        ]
        if parent is None
        else parent
        for parent in (father, mother)
    ]
    alleles = [np.where(rng.random(count) < 0.5, *own[:2]) for own in given]
    values = (given[0][2:] + given[1][2:]) / 2 + rng.normal(0, 0.5**0.5, (2, count))
    return np.r_[[np.minimum(*alleles), np.maximum(*alleles)], values]


def described(first, second, score, rest, effect=SCORE_EFFECT):
    """The genotype, as in 34, the score, and the log hazard."""
    genotype, ratios = (10 * first + second).astype(int), np.zeros(45)
    ratios[GENOTYPES] = HAZARD.log_ratios
    return (
        genotype,
        score,
        ratios[genotype] + effect * score + np.sqrt(HAZARD.sd**2 - effect**2) * rest,
    )


def inherit(rng, parents, count, effect=SCORE_EFFECT):
    """As `described`, each (people, families)."""
    people = {}
    for person, pair in enumerate(parents):
        people[person] = born(rng, count, *map(people.get, pair))
    return described(*np.stack(list(people.values()), axis=1), effect)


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


def by_simulation(rng, cells, subject, other_causes, draws):
    """The subject's risk by 85 and everyone's copies of e4, in families that fit the records.

    After each birth, the families are drawn again in proportion to how well they fit.
    """
    people = parsed(cells).people
    parents, given = people[["father", "mother"]].to_numpy(), people["polygenic"].to_numpy()
    scores = inherit(rng, parents, draws)[1]
    if (measured := ~np.isnan(given)).any():  # a normal draw is conditioned by regression
        covariance = np.cov(scores)[measured]
        weights = np.linalg.solve(covariance[:, measured], covariance)
        scores += weights.T @ (given[measured, None] - scores[measured])
    anyone, factors = inherit(rng, [(-1, -1)], draws)[2][0], HAZARD.log_factors(people)

    def record(logs, affected, age, sex):
        hazard = np.exp(logs) * HAZARD.cumulative(np.array(age))[sex]
        return np.exp(-hazard) * hazard**affected

    family = {}
    for row, person in enumerate(people.itertuples()):
        family[row] = born(rng, draws, *map(family.get, parents[row]))
        family[row][2] = scores[row]
        genotype, _, log_hazard = described(*family[row])
        weight = (genotype == GENOTYPES[person.apoe]) | (person.apoe < 0)
        if not np.isnan(person.affected):
            own, doubt = (person.affected, person.age, person.sex), other_causes * (row != subject)
            fit = record(log_hazard + factors[row], *own) / record(anyone, *own).mean()
            weight = weight * ((1 - doubt) * fit + doubt)
        kept = np.searchsorted(np.cumsum(weight) / weight.sum(), (np.arange(draws) + 0.5) / draws)
        family, scores = {each: family[each][:, kept] for each in family}, scores[:, kept]
    log_hazard = described(*family[subject])[2] + factors[subject]
    now, later = (
        record(log_hazard, 0, age, people["sex"][subject]) for age in (people["age"][subject], 85)
    )
    copies = [
        np.bincount((each[:2] == 4).sum(axis=0), minlength=3) / draws for each in family.values()
    ]
    return np.mean(1 - later / now), np.array(copies)
