"""The default mode: every relative's record, APOE and polygenic score inform everyone."""

from typing import NamedTuple

import networkx as nx
import numpy as np

from snplearn.core.arrays import Floats, Indices
from snplearn.core.parallel import spans
from snplearn.family import mendel
from snplearn.family.copies import Impossible
from snplearn.family.corrections import e4_factors, polygenic_factors
from snplearn.family.hazard import GRID, NORMAL, USUAL_AGE, Hazard
from snplearn.family.pedigree import UNKNOWN, Pedigree
from snplearn.family.propagation import IMPOSSIBLE, propagate
from snplearn.family.settings import FamilySettings

MOST_MEASURED = 0.9  # of the polygenic SD
PEOPLE_AT_ONCE, BATCH = 1000, 250


class Beliefs(NamedTuple):
    """What all but their own status and age say of some people."""

    chances: Floats  # (people, genotypes, grid)
    log_hazards: Floats  # likewise, without the risk factors
    sexes: Floats  # (people, 2) chances


class Inheritance:
    def __init__(
        self,
        pedigree: Pedigree,
        settings: FamilySettings,
        hazard: Hazard | None = None,
        score_effect: float | None = None,
    ) -> None:
        """`score_effect` is the log hazard per SD of `polygenic`, between otherwise equal people."""
        self._pedigree, self._other_causes, self._hazard = (
            pedigree,
            settings.other_causes,
            hazard or Hazard(settings),
        )
        if score_effect is None:
            score_effect = np.log(settings.score_ratio) / self._hazard.attenuation(of_odds=False)
        self._effect = min(score_effect, MOST_MEASURED * self._hazard.sd)
        self._factors = self._hazard.log_factors(pedigree.people)
        parts = [
            (rows, self._infer(pedigree.among(rows), self._factors[rows]))
            for rows in _batches(pedigree)
        ]
        order = np.argsort(np.concatenate([rows for rows, _ in parts]))
        self._beliefs = Beliefs(
            *(np.concatenate(each)[order] for each in zip(*(own for _, own in parts), strict=True))
        )

    def genotypes(self, subject: int | None) -> Floats:
        """(people, 3) chances of the copies of e4. Only the subject's record is taken at its word."""
        chances, log_hazards, sexes = self._beliefs
        doubt = np.where(np.arange(len(chances)) == subject, 0, self._other_causes)
        records = self._records(
            self._pedigree, log_hazards + self._factors[:, None, None], sexes, doubt
        )
        copies = (chances * records).sum(axis=2) @ mendel.AS_COPIES
        shares: Floats = copies / copies.sum(axis=1, keepdims=True)
        return shares

    def curves(self, subject: int, ages: Floats) -> dict[str, Floats]:
        """Risk by each age, for a subject who is known to be unaffected at their own."""
        person, own = (
            self._pedigree.people.iloc[subject],
            Beliefs(*(each[[subject]] for each in self._beliefs)),
        )
        now = np.nan_to_num([person["age"] if person["affected"] == 0 else 0])
        anyone = own._replace(chances=self._founder[None], log_hazards=self._usual[None])
        curves = {
            "population": (anyone, 0),
            "genetic": (own, 0),
            "with_factors": (own, self._factors[subject]),
        }
        return {
            name: self._risks(beliefs, np.array([shift]), now, ages[None])[0]
            for name, (beliefs, shift) in curves.items()
        }

    def risks(self, now: Floats, ages: Floats) -> Floats:
        """Everyone's risk by their row of `ages`, if unaffected `now`."""
        return np.concatenate(
            [
                self._risks(
                    Beliefs(*(each[span] for each in self._beliefs)),
                    self._factors[span],
                    now[span],
                    ages[span],
                )
                for span in spans(len(now), PEOPLE_AT_ONCE)
            ]
        )

    def blind_risks(self, *ages: Floats) -> list[Floats]:
        """Everyone's risk by their entry of each array, from all but their own status and age."""
        return list(self.risks(np.zeros(len(self._factors)), np.column_stack(ages)).T)

    @property
    def _founder(self) -> Floats:
        return np.outer(self._hazard.prior, NORMAL)

    @property
    def _usual(self) -> Floats:
        return self._hazard.log_ratios[:, None] + self._hazard.sd * GRID

    def _risks(self, beliefs: Beliefs, shift: Floats, now: Floats, ages: Floats) -> Floats:
        hazards = np.exp(beliefs.log_hazards + shift[:, None, None]).reshape(len(now), 1, 1, -1)
        survival = np.exp(-self._hazard.cumulative(np.c_[now, ages])[..., None] * hazards)
        unaffected = np.einsum(
            "pask,pk,ps->pa", survival, beliefs.chances.reshape(len(now), -1), beliefs.sexes
        )
        return np.where(ages >= now[:, None], 1 - unaffected[:, 1:] / unaffected[:, :1], np.nan)

    def _records(
        self, pedigree: Pedigree, log_hazards: Floats, sexes: Floats, doubt: Floats | float
    ) -> Floats:
        """The likelihood of each person's status and age. With the chance `doubt`, it is anyone's."""
        affected, age = (pedigree.people[name].to_numpy() for name in ("affected", "age"))
        has_onset, is_well = (affected == 1) & ~np.isnan(age), (affected == 0) & ~np.isnan(age)
        ages = np.nan_to_num(age, nan=USUAL_AGE)
        cumulative, rate = (
            each(ages)[..., None, None] for each in (self._hazard.cumulative, self._hazard.rate)
        )
        cases = [each[:, None, None, None] for each in (is_well, has_onset, affected == 1)]

        def likelihood(logs: Floats) -> Floats:
            hazards = np.exp(logs)[..., None, :, :]
            well = np.exp(-cumulative * hazards)
            by_sex = np.select(cases, [well, rate * hazards * well, 1 - well], 1)
            mixed: Floats = np.einsum("psgk,ps->pgk", by_sex, sexes)
            return mixed

        doubt, anyone = (
            np.reshape(doubt, (-1, 1, 1)),
            (likelihood(self._usual) * self._founder).sum(axis=(1, 2), keepdims=True),
        )
        records: Floats = (1 - doubt) * likelihood(log_hazards) / anyone + doubt + IMPOSSIBLE**0.2
        return records

    def _infer(self, pedigree: Pedigree, factors: Floats) -> Beliefs:
        """Scores give everyone a known part of their value, and the grid is of the rest."""
        people = pedigree.people
        scores, sex = people["polygenic"].to_numpy(), people["sex"].to_numpy()
        sexes = np.where(sex[:, None] == UNKNOWN, 0.5, np.eye(2)[sex])
        measured, whole = ~np.isnan(scores), _covariance(pedigree)
        weights = np.linalg.solve(whole[measured][:, measured], whole[measured])
        known = self._effect * scores[measured] @ weights
        rest = self._hazard.sd**2 * whole - self._effect**2 * whole[:, measured] @ weights
        sd = np.sqrt(rest.diagonal())
        logs = self._hazard.log_ratios[:, None] + (known[:, None] + sd[:, None] * GRID)[:, None]
        records = self._records(pedigree, logs + factors[:, None, None], sexes, self._other_causes)
        chances = self._propagated(pedigree, records)
        if pedigree.has_loops:
            chances *= e4_factors(pedigree, chances, records, self._hazard.prior)
        if pedigree.has_loops or 0 < measured.mean() < 1:
            chances *= polygenic_factors(pedigree, chances, records, rest / np.outer(sd, sd))
        return Beliefs(chances / chances.sum(axis=(1, 2), keepdims=True), logs, sexes)

    def _propagated(self, pedigree: Pedigree, records: Floats) -> Floats:
        apoe = pedigree.people[["apoe"]].to_numpy()
        typed = ((apoe == UNKNOWN) | (apoe == np.arange(len(mendel.GENOTYPES))))[..., None]
        chances: Floats = typed * propagate(
            typed * records, pedigree.parents, self._founder, mendel.TRANSMISSION, GRID
        )
        for row in np.flatnonzero(chances.sum(axis=(1, 2)) < IMPOSSIBLE**0.6):
            raise Impossible(
                pedigree, sorted(nx.node_connected_component(pedigree.graph.to_undirected(), row))
            )
        return chances


def _covariance(pedigree: Pedigree) -> Floats:
    """Of a standard polygenic value."""
    parents, covariance = pedigree.parents, np.eye(len(pedigree.people) + 1)
    covariance[UNKNOWN] = 0
    for row in nx.topological_sort(pedigree.graph) if pedigree.graph.number_of_edges() else ():
        father, mother = parents[row]
        if father != UNKNOWN or mother != UNKNOWN:
            covariance[row] = covariance[:, row] = (covariance[father] + covariance[mother]) / 2
            unknown = (father == UNKNOWN) + (mother == UNKNOWN) * 1
            covariance[row, row] = (
                (covariance[row, father] + covariance[row, mother]) / 2 + 0.5 + unknown / 4
            )
    return covariance[:-1, :-1]


def _batches(pedigree: Pedigree) -> list[Indices]:
    """Of whole families."""
    batches: list[list[int]] = [[]]
    for family in nx.weakly_connected_components(pedigree.graph):
        if len(batches[-1]) >= BATCH:
            batches.append([])
        batches[-1] += family
    return [np.sort(rows) for rows in batches]
