"""Who trains and who tests. Relatives stay together."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np
import pandas as pd

from snplearn.arrays import Array, Flags, Indices
from snplearn.cohort.kinship import pairs_among
from snplearn.cohort.phenotypes import Phenotypes
from snplearn.errors import InputError
from snplearn.seeds import stream
from snplearn.stats.graphs import bounded_groups, linked_groups

# A person's fate in a split. Those from SURPLUS on are all `unused`, each for its own reason.
FIT, VALIDATION, TEST, SURPLUS, DROPPED_COHORT, RELATED_TO_TEST, NO_ROLE = range(7)
ROLES = ["fit", "validation", "test", *["unused"] * 4]
REASONS = [
    *[None] * 3,
    "surplus to the balance or size of the training set",
    "cohort too small or too one-sided to balance",
    "related to a test person",
    "neither train nor test in splits.column",
]

SMALLEST_COHORT = 20
SMALLEST_CLASS_SHARE = 0.2
LARGEST_FAMILY_SHARE = 0.5
LARGEST_CUT_SHARE = 0.125  # of the people, in one piece of a family that has to be cut
FEWEST_PER_CLASS = {FIT: 5, VALIDATION: 1, TEST: 2}


Choice = TypeVar("Choice")


class FamiliesTooLarge(Exception):
    pass


def read_fixed_roles(phenotypes: Phenotypes, column: str, samples: "pd.Series[str]") -> Array:
    """FIT for train, TEST for test and NO_ROLE for a blank."""
    labels = phenotypes.text(column, "splits.column").str.casefold()
    stray = (labels.notna() & ~labels.isin(["train", "test", "unused"])).to_numpy()
    if stray.any():
        raise phenotypes.sheet.fault(
            phenotypes.ids.index[stray][0],
            f"{labels[stray].iloc[0]!r} in column {column!r} must be train, test or blank.",
        )
    return labels.reindex(samples).map({"train": FIT, "test": TEST}).fillna(NO_ROLE).to_numpy(int)


def draw_splits(
    people: pd.DataFrame,
    pairs: pd.DataFrame,
    settings: dict[str, Any],
    seed: int,
    fixed: Array | None = None,
) -> Array:
    """(splits, people) fates, for people with a sample, status and cohort."""
    one_class_cohorts(people)
    order = people["sample"].argsort().to_numpy()  # so that the files' order cannot matter
    first, second, kinship = pairs_among(pairs, people["sample"].iloc[order])

    def attempt(together: Flags) -> Array:
        splitter = Splitter(people.iloc[order], first[together], second[together], settings, seed)
        return splitter.draw(None if fixed is None else fixed[order])[:, np.argsort(order)]

    def first_that_works(
        choices: Iterable[Choice], together: Callable[[Choice], Flags]
    ) -> tuple[Choice, Array]:
        *others, last = choices
        for choice in others:
            with suppress(FamiliesTooLarge, InputError):
                return choice, attempt(together(choice))
        return last, attempt(together(last))

    def within_pieces(most: int) -> Flags:
        piece = bounded_groups(len(people), first, second, kinship, most)
        inside: Flags = piece[first] == piece[second]
        return inside

    try:
        return attempt(kinship > -1)
    except (FamiliesTooLarge, InputError) as problem:
        attempt(kinship > 1)  # with no relatives at all: if that fails too, they are not the cause
        if settings["max_kinship"] == "auto":
            most = max(int(LARGEST_CUT_SHARE * len(people)), 1)
            return first_that_works([most >> n for n in range(most.bit_length())], within_pieces)[1]
        thresholds = np.arange(np.ceil(100 * kinship.min()), 51) / 100
        threshold, _ = first_that_works(thresholds, lambda threshold: kinship > threshold)
        largest = np.bincount(linked_groups(len(people), first, second)).max()
        raise InputError(
            f"Related groups are too large to split: the largest holds {largest:,} of "
            f"{len(people):,} people. The smallest splits.max_kinship that works is {threshold}. "
            "Or leave it unset, and the families are cut at their weakest links. Either way, "
            "relatives can then be on both sides, which flatters a model."
        ) from problem


def relatives_across(people: pd.DataFrame, pairs: pd.DataFrame, fates: Array) -> str:
    """A sentence on the closest relatives that any split parts, or none if it parts no one."""
    first, second, kinship = pairs_among(pairs, people["sample"])
    parted = np.zeros(len(kinship), bool)
    for fate in fates:
        tests, trains = fate == TEST, np.isin(fate, [FIT, VALIDATION])
        parted |= (tests[first] & trains[second]) | (tests[second] & trains[first])
    if not parted.any():
        return ""
    return (
        "The families are too connected to keep whole: the nearest relatives across a split have "
        f"a kinship of {kinship[parted].max():.2f} (siblings have 0.25), which flatters the models."
    )


def one_class_cohorts(people: pd.DataFrame) -> pd.DataFrame:
    """The `controls` and `cases` of each cohort that has only one of them. It is an error if all do."""
    counts = pd.crosstab(people["cohort"], people["status"]).set_axis(["controls", "cases"], axis=1)
    lacking = counts[counts.min(axis=1) == 0]
    if len(lacking) == len(counts):
        listed = "; ".join(
            f"{name}: {cases:,} cases and {controls:,} controls"
            for name, controls, cases in counts.head(50).itertuples()
        )
        raise InputError(
            f"No cohort has both cases and controls, so cohort and status cannot be told apart. {listed}. "
            "Check phenotypes.cohort."
        )
    return lacking


def split_table(fates: Array, samples: "pd.Series[str]") -> pd.DataFrame:
    order = samples.argsort().to_numpy()
    codes = fates[:, order].ravel()
    return pd.DataFrame(
        {
            "split": np.repeat(np.arange(1, len(fates) + 1), len(samples)),
            "sample": samples.array.take(np.tile(order, len(fates))),
            "role": pd.array(ROLES, dtype="str").take(codes),
            "reason": pd.array(REASONS, dtype="str").take(codes),
        }
    )


@dataclass
class Splitter:
    people: pd.DataFrame
    first: Indices  # related pairs
    second: Indices
    settings: dict[str, Any]
    seed: int

    def __post_init__(self) -> None:
        self.cohort, self.cohort_names = pd.factorize(self.people["cohort"], sort=True)
        self.status = self.people["status"].to_numpy(int)
        self.stratum = 2 * self.cohort + self.status
        self.family = linked_groups(len(self.people), self.first, self.second)

    def draw(self, fixed: Array | None) -> Array:
        everyone = np.ones(len(self.people), bool)
        # In a fixed split, only training people's status may decide which cohorts are dropped.
        eligible = self._in_usable_cohort(everyone if fixed is None else fixed == FIT)
        if fixed is not None:
            tests = [eligible & (fixed == TEST)]
        elif self.settings["by"] == "cohort":
            tests = self._whole_cohorts(eligible)
        else:
            tests = self._random_tests(eligible)
        fates = np.full((len(tests), len(self.people)), SURPLUS, np.int8)
        fates[:, ~eligible] = DROPPED_COHORT
        if fixed is not None:
            fates[:, fixed == NO_ROLE] = NO_ROLE
        for number, (fate, test) in enumerate(zip(fates, tests, strict=True), start=1):
            kin = np.r_[self.first[test[self.second]], self.second[test[self.first]]]
            fate[kin[fate[kin] == SURPLUS]] = RELATED_TO_TEST
            fate[test] = TEST
            self._choose_training(fate, stream(self.seed, "splits", "training", number))
            self._require_enough(fate, number)
        return fates

    def _counts(self, chosen: Flags) -> Array:
        """By stratum: each cohort's controls, then its cases."""
        return np.bincount(self.stratum[chosen], minlength=2 * len(self.cohort_names))

    def _in_usable_cohort(self, counted: Flags) -> Flags:
        if not self.settings["balance"] or len(self.cohort_names) == 1:
            return np.ones(len(self.people), bool)
        counts = self._counts(counted).reshape(-1, 2)
        usable = counts.min(axis=1) >= SMALLEST_CLASS_SHARE * counts.sum(axis=1) - 1e-9
        usable &= np.bincount(self.cohort) >= SMALLEST_COHORT
        if not (usable & counts.any(axis=1)).any():
            listed = "; ".join(
                f"{name}: {cases:,} cases and {controls:,} controls"
                for name, (controls, cases) in zip(self.cohort_names[:50], counts, strict=False)
            )
            raise InputError(
                f"No cohort can be balanced: each needs {SMALLEST_COHORT} people, and both classes "
                f"at {SMALLEST_CLASS_SHARE:.0%} or more. {listed}. If every cohort has both "
                "classes, set `splits.balance: false`; if not, cohort and status cannot be told apart."
            )
        in_usable: Flags = usable[self.cohort]
        return in_usable

    def _random_tests(self, eligible: Flags) -> list[Flags]:
        size = self.settings.get("test_size") or self.settings["test_fraction"] * eligible.sum()
        if size >= eligible.sum():
            raise InputError(f"splits.test_size is {size:,}, of only {eligible.sum():,} people.")
        if np.bincount(self.family[eligible]).max() > LARGEST_FAMILY_SHARE * eligible.sum():
            raise FamiliesTooLarge
        quota = self._share_out(self._counts(eligible), round(size))
        return [
            self._draw_families(eligible, quota, stream(self.seed, "splits", "test", number + 1))
            for number in range(self.settings["count"])
        ]

    def _whole_cohorts(self, eligible: Flags) -> list[Flags]:
        """Deal the cohorts, largest first, into test sets of similar size."""
        sizes = np.bincount(self.cohort[eligible])
        if np.count_nonzero(sizes) < 2:
            raise InputError("`splits.by: cohort` needs phenotypes.cohort with two usable cohorts.")
        tests = np.zeros(
            (min(self.settings["count"], np.count_nonzero(sizes)), len(eligible)), bool
        )
        if len(tests) == 1:
            return [eligible & (self.cohort == np.flatnonzero(sizes)[np.argmin(sizes[sizes > 0])])]
        for cohort in np.argsort(-sizes, kind="stable"):
            tests[tests.sum(axis=1).argmin()] |= eligible & (self.cohort == cohort)
        return list(tests)

    def _choose_training(self, fate: Array, rng: np.random.Generator) -> None:
        pool = fate == SURPLUS
        share = self.settings["validation_fraction"]
        counts = self._counts(pool)
        validation = self._draw_families(pool, self._share_out(counts, share * pool.sum()), rng)
        parts = {VALIDATION: validation, FIT: pool & ~validation}
        usable = {role: self._counts(part) for role, part in parts.items()}
        if self.settings["balance"]:
            usable = {role: n.reshape(-1, 2).min(axis=1).repeat(2) for role, n in usable.items()}
        if size := self.settings.get("train_size"):
            if size > (most := sum(n.sum() for n in usable.values())):
                raise InputError(
                    f"splits.train_size is {size:,}, but only {most:,} people can train once the "
                    "test people are drawn and any balancing is done. Lower it."
                )
            least = size - usable[FIT].sum()
            wanted = np.clip(2 * round(share * size / 2), least, usable[VALIDATION].sum())
            usable[VALIDATION] = self._thinned(usable[VALIDATION], wanted)
            usable[FIT] = self._thinned(usable[FIT], size - wanted)
        for role, part in parts.items():
            fate[self._draw_people(part, usable[role], rng)] = role

    def _thinned(self, counts: Array, size: int) -> Array:
        if self.settings["balance"]:
            return apportion(counts[::2], size // 2).repeat(2)
        return self._share_out(counts, size)

    def _share_out(self, counts: Array, size: float) -> Array:
        """Quotas in proportion to `counts`: between the classes first, then between cohorts."""
        by_class = counts.reshape(-1, 2).T
        totals = np.maximum(apportion(by_class.sum(axis=1), round(size)), by_class.any(axis=1))
        return np.column_stack(list(map(apportion, by_class, totals))).ravel()

    def _draw_families(self, pool: Flags, quota: Array, rng: np.random.Generator) -> Flags:
        """About `quota` people per stratum, taking each family whole or not at all."""
        alone = pool & (np.bincount(self.family[pool], minlength=len(pool))[self.family] == 1)
        kin = pool & ~alone
        labels, member_of = np.unique(self.family[kin], return_inverse=True)
        members = np.zeros((len(labels), len(quota)))
        np.add.at(members, (member_of, self.stratum[kin]), 1)
        # Families get their fair share of the quota, and single people then fill it exactly.
        need = quota * self._counts(kin) / np.maximum(self._counts(pool), 1)
        taken = np.zeros(len(labels), bool)
        for family in rng.permutation(len(labels)):
            if members[family] @ (2 * need - members[family]) > 0:
                taken[family] = True
                need -= members[family]
        chosen = np.zeros(len(pool), bool)
        chosen[kin] = taken[member_of]
        chosen[self._draw_people(alone, quota - self._counts(chosen), rng)] = True
        return chosen

    def _draw_people(self, pool: Flags, quota: Array, rng: np.random.Generator) -> Indices:
        shuffled = rng.permutation(np.flatnonzero(pool))
        shuffled = shuffled[np.argsort(self.stratum[shuffled], kind="stable")]
        strata = self.stratum[shuffled]
        place = np.arange(len(shuffled)) - np.searchsorted(strata, strata)
        drawn: Indices = shuffled[place < quota[strata]]
        return drawn

    def _require_enough(self, fate: Array, number: int) -> None:
        for role, fewest in FEWEST_PER_CLASS.items():
            controls, cases = np.bincount(self.status[fate == role], minlength=2)
            if min(cases, controls) < fewest:
                raise InputError(
                    f"Split {number} would have {cases:,} cases and {controls:,} controls as "
                    f"{ROLES[role]} people, and needs {fewest} of each. The study has "
                    f"{self.status.sum():,} cases and {(1 - self.status).sum():,} controls. "
                    "Add people, or change the `splits` settings."
                )


def apportion(counts: Array, size: int) -> Array:
    """Whole numbers in proportion to `counts` that sum to `size`, by largest remainder."""
    whole, remainder = np.divmod(counts * size, max(counts.sum(), 1))
    whole[np.argsort(-remainder, kind="stable")[: size - whole.sum()]] += 1
    quotas: Array = whole
    return quotas
