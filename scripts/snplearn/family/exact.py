"""The default mode: every relative's record informs everyone, by exact inference."""

import networkx as nx
import numpy as np
import pandas as pd

from snplearn.core.arrays import Floats
from snplearn.core.errors import InputError, examples
from snplearn.family import onset
from snplearn.family.elimination import Factor, TooManyLoops, marginals
from snplearn.family.pedigree import PARENTS, UNKNOWN, Pedigree
from snplearn.family.settings import FamilySettings


class Exact:
    def __init__(self, pedigree: Pedigree, settings: FamilySettings) -> None:
        self._pedigree, self._other_causes = pedigree, settings.other_causes
        self._prior = onset.hardy_weinberg(settings.e4_frequency)
        self._hazard = (
            pedigree.people[list(onset.FACTORS)]
            .apply(
                lambda levels: levels.map(onset.multipliers(str(levels.name), "default")).astype(
                    float
                )
            )
            .prod(axis=1)
            .to_numpy()[:, None]
        )

    def genotypes(self, subject: int | None) -> Floats:
        """(people, 3)."""
        return np.exp(self.infer(self.records(subject))[0])

    def curves(self, subject: int, ages: Floats) -> dict[str, Floats]:
        """Risk by each age, for a subject who is known to be unaffected at their own."""
        person, hazard = self._pedigree.people.iloc[subject], self._hazard[subject]
        now = np.nan_to_num([person["age"] if person["affected"] == 0 else 0])
        others = self._without_own(self.records(subject))[subject]

        def risk(before: Floats, hazard: Floats | float) -> Floats:
            reached = onset.log_survival(now, hazard)
            chances = _normalised(before + reached)
            return np.where(
                ages >= now,
                -np.expm1(onset.log_survival(ages[:, None], hazard) - reached) @ chances,
                np.nan,
            )

        return {
            "population": risk(np.log(self._prior), 1),
            "genetic": risk(others, 1),
            "with_factors": risk(others, hazard),
        }

    def blind_risks(self, *ages: Floats) -> list[Floats]:
        """Everyone's risk by their entry of each array, from all but their own status and age."""
        chances = _normalised(self._without_own(self.records(None)))
        return [
            np.vecdot(chances, -np.expm1(onset.log_survival(age[:, None], self._hazard)))
            for age in ages
        ]

    def records(self, subject: int | None) -> Floats:
        """(people, 3) log-likelihoods of status and age. Only the subject's is taken at its word."""
        affected, age = (self._pedigree.people[[name]].to_numpy() for name in ("affected", "age"))
        known, filled = ~np.isnan(age), np.where(np.isnan(age), onset.LAST_AGE, age)
        survival = onset.log_survival(filled, self._hazard)
        ever = np.log(-np.expm1(onset.log_survival(np.array([onset.LAST_AGE]), self._hazard)))
        cases = [(affected == 0) & known, (affected == 1) & known, affected == 1]
        own = np.select(cases, [survival, onset.log_onset_density(filled, self._hazard), ever], 0)
        anyone = np.logaddexp.reduce(own + np.log(self._prior), axis=1, keepdims=True)
        with np.errstate(divide="ignore"):
            records: Floats = np.logaddexp(
                np.log1p(-self._other_causes) + own, np.log(self._other_causes) + anyone
            )
        if subject is not None:
            records[subject] = own[subject]
        return records

    def infer(self, records: Floats) -> tuple[Floats, float]:
        """Everyone's log posterior, and the log-likelihood of the pedigree."""
        people, source = self._pedigree.people, self._pedigree.source
        e4 = people[["e4"]].to_numpy()
        evidence = np.where(np.isnan(e4) | (e4 == np.arange(3)), records, -np.inf)
        with np.errstate(divide="ignore"):
            # By the number of known parents. An unknown one is an unobserved founder.
            inherited = [
                np.log(each)
                for each in (self._prior, self._prior @ onset.TRANSMISSION, onset.TRANSMISSION)
            ]
        factors: list[Factor] = []
        for row, pair in enumerate(people[PARENTS].to_numpy().tolist()):
            parents = [parent for parent in pair if parent != UNKNOWN]
            factors.append(((*parents, row), inherited[len(parents)] + evidence[row]))
        posterior, total = np.empty_like(evidence), 0.0
        for family in map(sorted, nx.weakly_connected_components(self._pedigree.graph)):
            try:
                found, likelihood = marginals([factors[row] for row in family])
            except TooManyLoops as error:
                raise InputError(
                    f"{source} has too many marriages between relatives to solve exactly. "
                    "Leave out distant ones."
                ) from error
            if not found:
                raise InputError(
                    f"{source}: {_impossible(people, family)} cannot be inherited together. "
                    "Check those APOE genotypes, and the parents."
                )
            posterior[family], total = [found[row] for row in family], total + likelihood
        return posterior, total

    def _without_own(self, records: Floats) -> Floats:
        return self.infer(records)[0] - records


def _normalised(logs: Floats) -> Floats:
    chances: Floats = np.exp(logs - np.logaddexp.reduce(logs, axis=-1, keepdims=True))
    return chances


def _impossible(people: pd.DataFrame, family: list[int]) -> str:
    """Name a child and its parents if they clash, or else everyone typed."""
    suspects = family
    for row in family:
        trio = [*people.loc[row, PARENTS], row]
        copies = people["e4"].reindex(trio)
        if not onset.TRANSMISSION[
            tuple(slice(None) if np.isnan(n) else int(n) for n in copies)
        ].any():
            suspects = trio
            break
    typed = people.reindex(suspects).dropna(subset="e4")
    return f"the copies of e4 in {examples(typed['person'], 8)}"
