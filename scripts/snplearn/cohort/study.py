"""A study after QC and splitting, as the later steps load it."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from snplearn.arrays import Array, Flags, Floats, Indices
from snplearn.biology.ontology import Ontology
from snplearn.cohort.kinship import pairs_among
from snplearn.genotypes.matrix import Genotypes
from snplearn.genotypes.store import Store
from snplearn.stats.graphs import greedy_independent
from snplearn.tables import read_table


@dataclass(frozen=True)
class Cohort:
    """The people who passed QC, in the store's order."""

    people: pd.DataFrame  # sample, status, cohort, sex, apoe, unrelated
    pairs: pd.DataFrame  # of relatives
    fates: Array  # (splits, people)
    covariates: Floats  # (people, terms): covariates, cohort and PCs

    @classmethod
    def load(cls, files: Mapping[str, Any]) -> "Cohort":
        """A step that does not list the splits or the covariates gets none."""
        people = kept_people(files["people"])
        fates, covariates = np.zeros((0, len(people)), np.int8), np.zeros((len(people), 0))
        if "fates" in files:
            fates = np.load(files["fates"])
        if "design" in files:
            covariates = np.load(files["design"])
        return cls(people, read_table(files["kinship"]), fates, covariates)

    @property
    def splits(self) -> range:
        return range(1, len(self.fates) + 1)

    @property
    def status(self) -> Floats:
        status: Floats = self.people["status"].to_numpy(float)
        return status

    def members(self, split: int, role: int) -> Indices:
        """The people with a role, in order of their IDs, so that file order changes nothing."""
        found = np.flatnonzero(self.fates[split - 1] == role)
        in_order: Indices = found[self.people["sample"].iloc[found].argsort().to_numpy()]
        return in_order

    def unrelated_among(self, people: Indices) -> Flags:
        first, second, _ = pairs_among(self.pairs, self.people["sample"].iloc[people])
        return greedy_independent(len(people), first, second)


@dataclass(frozen=True)
class Study:
    cohort: Cohort
    variants: pd.DataFrame  # those that passed QC, in genome order
    genotypes: Genotypes  # of those variants and people
    ontology: Ontology | None = None

    @classmethod
    def load(cls, files: Mapping[str, Any]) -> "Study":
        cohort, variants = Cohort.load(files), load_variants(files)
        genotypes = Store(files["store"]).genotypes(cohort.people["sample"])
        return cls(
            cohort, variants, genotypes.take(variants["row"].to_numpy()), Ontology.load(files)
        )


def load_variants(files: Mapping[str, Any]) -> pd.DataFrame:
    """With `gene` and `known_locus` if the step lists the variants' genes."""
    variants = pd.read_parquet(files["variants"])
    return (
        variants.join(pd.read_parquet(files["variant_genes"]))
        if "variant_genes" in files
        else variants
    )


def kept_people(path: str) -> pd.DataFrame:
    people = pd.read_parquet(path)
    return people[people["reason"].isna()].reset_index(drop=True)
