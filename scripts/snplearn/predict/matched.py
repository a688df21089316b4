"""The study's variants in a new cohort."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from snplearn.core.arrays import MISSING, Array, Calls, Flags, Floats, Indices
from snplearn.genotypes.alleles import match_alleles
from snplearn.genotypes.matrix import Genotypes, InMemory
from snplearn.predict.new_cohort import UNLISTED, NewCohort

BURDEN, NO_CALLS = "gene burden", "no calls"  # outcomes
FEWEST_TO_JUDGE = 10  # people, if none of whom has a call, a variant is as good as absent


@dataclass(frozen=True)
class Matched:
    table: (
        pd.DataFrame
    )  # from `match_alleles`, by variant; and if each is `known`, if only as reference
    genotypes: Genotypes

    @classmethod
    def in_cohort(cls, cohort: NewCohort, lists: list[list[str]]) -> Matched:
        distinct = [names for index, names in enumerate(lists) if names not in lists[:index]]
        wanted = pd.concat(pd.Series(names, dtype="str") for names in distinct).drop_duplicates()
        table = match_alleles(wanted, cohort.variants["variant"])
        table["known"] = table["matched"] | (
            table["outcome"].isin(UNLISTED) & (cohort.absent != MISSING)
        )
        return cls(
            table.set_index("variant"),
            cohort.aligned(table),
        )

    def with_burdens(self, names: list[str], calls: Calls) -> Matched:
        counted = (calls != MISSING).all(axis=1)
        outcomes = np.where(counted, BURDEN, f"{BURDEN}, with no annotation")
        rows = pd.DataFrame(
            {"row": -1, "flip": False, "outcome": outcomes, "matched": counted, "known": True},
            names,
        )
        table = pd.concat([self.table, rows]).rename_axis("variant")
        return Matched(table, self.genotypes.followed_by(InMemory(calls)))

    def without(self, absent: Flags) -> Matched:
        table = self.table.assign(known=self.table["known"] & ~absent)
        rows = np.where(absent, len(self.genotypes), np.arange(len(self.genotypes)))
        blank = InMemory(np.full((1, self.genotypes.sample_count), MISSING, np.int8))
        return Matched(table, self.genotypes.followed_by(blank).take(rows))

    def rows_of(self, names: list[str]) -> Indices:
        rows: Indices = self.table.index.get_indexer(pd.Index(names, dtype="str"))
        return rows

    def found(self, rows: Indices) -> pd.DataFrame:
        return self.table.iloc[rows]

    def call_rates(self, sets: list[Indices], threads: int) -> tuple[Matched, Floats]:
        """With the variants that no one has a call of as absent; and people's call rates in each set."""
        people, member = (
            self.genotypes.sample_count,
            np.zeros((len(sets), len(self.table)), np.float32),
        )
        for own, rows in zip(member, sets, strict=True):
            own[rows] = 1
        member *= self.table["row"].to_numpy() >= 0
        rows = np.flatnonzero(member.any(axis=0))
        genotypes = self.genotypes.take(rows)

        def count(span: slice) -> tuple[Flags, Array]:
            missing = genotypes.exact(span) < 0
            empty = np.asarray(missing.all(axis=1) & (people >= FEWEST_TO_JUDGE))
            some = missing.any(axis=1) & ~empty
            return empty, member[:, rows[span][some]] @ missing[some].astype(np.float32)

        table, lost, empty = self.table.copy(), np.zeros((len(sets), people)), [np.zeros(0, bool)]
        for none, missed in genotypes.scan(count, threads):
            empty.append(none)
            lost += missed
        uncalled = rows[np.concatenate(empty)]
        table.loc[table.index[uncalled], ["matched", "known", "outcome"]] = False, False, NO_CALLS
        member[:, uncalled] = 0
        return Matched(table, self.genotypes), 1 - lost / member.sum(axis=1, keepdims=True).clip(1)
