"""A study after QC and splitting, as the later steps see it."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from snplearn.annotation.ontology import Ontology
from snplearn.core.arrays import Array, Flags, Floats, Indices
from snplearn.genotypes.matrix import Genotypes
from snplearn.samples.relatives import unrelated_flags
from snplearn.traits.trait import Group, Trait


@dataclass(frozen=True)
class Participants:
    """The people who passed QC and have the trait, in the store's order."""

    samples: pd.DataFrame  # sample, cohort, sex, apoe, e4, unrelated
    trait: Trait
    relatives: pd.DataFrame  # sample, other_sample, kinship
    covariates: Floats  # (people, terms): covariates, cohort and PCs
    roles: Array  # (splits, people)
    pcs: int = 0  # how many of the last covariates are those, where a step needs to know

    @property
    def splits(self) -> range:
        return range(1, len(self.roles) + 1)

    def members(self, split: int, role: int) -> Indices:
        return self.by_id(self.roles[split - 1] == role)

    def by_id(self, chosen: Flags) -> Indices:
        """These people in order of their IDs, so that file order changes nothing."""
        found = np.flatnonzero(chosen)
        in_order: Indices = found[self.samples["sample"].iloc[found].argsort().to_numpy()]
        return in_order

    def group(self, people: Indices) -> Group:
        return Group(people, self.trait.take(people), self.covariates[people])

    @property
    def everyone(self) -> Group:
        return Group(np.arange(len(self.samples)), self.trait, self.covariates)

    def without_pcs(self) -> Participants:
        return replace(
            self, covariates=self.covariates[:, : self.covariates.shape[1] - self.pcs], pcs=0
        )

    def unrelated_among(self, people: Indices) -> Flags:
        return unrelated_flags(
            self.samples["sample"].iloc[people], self.relatives, self.trait.take(people).is_scarce
        )


@dataclass(frozen=True)
class Study:
    participants: Participants
    variants: pd.DataFrame  # those that passed QC, in genome order
    genotypes: Genotypes  # of those variants and people
    ontology: Ontology | None = None


@dataclass(frozen=True)
class Studies:
    """Those of several traits, on one set of genotypes."""

    participants: list[Participants]
    variants: pd.DataFrame
    genotypes: Genotypes  # of everyone who has any of the traits
    columns: list[Indices]  # of each trait's participants

    @classmethod
    def of(cls, study: Study) -> Studies:
        return cls(
            [study.participants],
            study.variants,
            study.genotypes,
            [study.participants.everyone.people],
        )

    @property
    def each(self) -> list[Study]:
        return [
            Study(people, self.variants, self.genotypes.for_people(columns))
            for people, columns in zip(self.participants, self.columns, strict=True)
        ]
