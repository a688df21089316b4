"""The calculator as published. Evidence flows only downward, and only from the affected."""

import logging

import networkx as nx
import numpy as np

from snplearn.core.arrays import Floats
from snplearn.family import onset
from snplearn.family.copies import exact_copies
from snplearn.family.mendel import E4_TRANSMISSION
from snplearn.family.pedigree import PARENTS, UNKNOWN, Pedigree
from snplearn.family.settings import FamilySettings

log = logging.getLogger(__name__)

PRIOR = np.array(onset.PARAMETERS["paper_prior"])


class Paper:
    def __init__(self, pedigree: Pedigree, settings: FamilySettings) -> None:
        people = pedigree.people
        exact_copies(pedigree, PRIOR, np.ones((len(people), 3)))  # it refuses impossible genotypes
        self._before, self._after = np.empty((2, len(people), 3))
        parents, facts = people[PARENTS].to_numpy(), people[["affected", "age", "e4"]].to_numpy()
        for row in nx.topological_sort(pedigree.graph):
            father, mother = (
                PRIOR if parent == UNKNOWN else self._after[parent] for parent in parents[row]
            )
            affected, age, e4 = facts[row]
            chances = (
                PRIOR if (parents[row] == UNKNOWN).all() else father @ (mother @ E4_TRANSMISSION)
            )
            self._before[row] = chances = chances if np.isnan(e4) else np.eye(3)[int(e4)]
            if affected == 1 and not np.isnan(age):
                gaps = (age - np.array(onset.PARAMETERS["onset_mean"])) / onset.PARAMETERS[
                    "onset_sd"
                ]
                chances = chances * np.exp(-(gaps**2) / 2)
            self._after[row] = chances / chances.sum()
        ratios = [
            people[name].map(onset.multipliers(name, "paper")).astype(float).fillna(1)
            for name in onset.FACTORS
        ]
        self._multiplier = 1 + (np.array(ratios) - 1).sum(axis=0)

    def genotypes(self, subject: int | None) -> Floats:
        return self._after

    def curves(self, subject: int, ages: Floats) -> dict[str, Floats]:
        genetic = _risk(self._after[subject], ages)
        return {
            "population": _risk(PRIOR, ages),
            "genetic": genetic,
            "with_factors": _clipped(genetic * self._multiplier[subject]),
        }

    def blind_risks(self, *ages: Floats) -> list[Floats]:
        return [_clipped(_risk(self._before, age) * self._multiplier) for age in ages]


def _risk(chances: Floats, ages: Floats) -> Floats:
    """One curve, with the parameters averaged over the genotypes."""
    return np.exp(onset.log_risk_by(ages, onset.CURVES @ chances.T))


def _clipped(risk: Floats) -> Floats:
    if ((risk < 0) | (risk > 1)).any():
        log.warning(
            "The paper's sum of hazard ratios takes a risk outside 0 to 100%, so it is clipped."
        )
    return risk.clip(0, 1)
