"""Dealing people into the roles of each split, by cohort, class and family."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from snplearn.core.arrays import Array, Flags, Indices
from snplearn.core.errors import InputError
from snplearn.core.seeds import stream
from snplearn.stats.graphs import linked_groups
from snplearn.traits.participants import trait_of
from snplearn.traits.roles import (
    DROPPED_COHORT,
    FIT,
    NO_ROLE,
    RELATED_TO_TEST,
    ROLES,
    SURPLUS,
    TEST,
    VALIDATION,
)
from snplearn.traits.settings import SplitSettings

SMALLEST_COHORT = 20
SMALLEST_CLASS_SHARE = 0.2
LARGEST_FAMILY_SHARE = 0.5
FEWEST_INFORMATIVE = {FIT: 5, VALIDATION: 1, TEST: 2}


class FamiliesTooLarge(Exception):
    pass


@dataclass
class Splitter:
    samples: pd.DataFrame
    first: Indices  # related pairs
    second: Indices
    settings: SplitSettings
    seed: int

    def __post_init__(self) -> None:
        self.cohort, self.cohort_names = pd.factorize(self.samples["cohort"], sort=True)
        self.trait = trait_of(self.samples)
        self.family = linked_groups(len(self.samples), self.first, self.second)

    def draw(self, fixed: Array | None) -> Array:
        everyone = np.ones(len(self.samples), bool)
        # In a fixed split, only training people's trait may decide the strata and the cohorts.
        counted, classes = everyone if fixed is None else fixed == FIT, np.zeros(len(everyone), int)
        if counted.any():
            classes[counted] = self.trait.take(counted).strata
        self.classes = max(classes.max() + 1, 2)
        self.stratum = self.classes * self.cohort + classes
        eligible = self._in_usable_cohort(counted)
        if fixed is not None:
            tests = [eligible & (fixed == TEST)]
        elif self.settings.by == "cohort":
            tests = self._whole_cohorts(eligible)
        else:
            tests = self._random_tests(eligible)
        roles = np.full((len(tests), len(self.samples)), SURPLUS, np.int8)
        roles[:, ~eligible] = DROPPED_COHORT
        if fixed is not None:
            roles[:, fixed == NO_ROLE] = NO_ROLE
        for number, (role_of, test) in enumerate(zip(roles, tests, strict=True), start=1):
            kin = np.r_[self.first[test[self.second]], self.second[test[self.first]]]
            role_of[kin[role_of[kin] == SURPLUS]] = RELATED_TO_TEST
            role_of[test] = TEST
            self._choose_training(role_of, stream(self.seed, "splits", "training", number))
            self._require_enough(role_of, number)
        return roles

    def final_people(self, roles: Array) -> Flags:
        """Everyone whom a split's `roles` could use, as balanced as its training people are."""
        usable = ~np.isin(roles, [DROPPED_COHORT, NO_ROLE])
        if not self.settings.balance:
            return usable
        self.classes, self.stratum = 2, 2 * self.cohort + self.trait.strata
        quota = self._counts(usable).reshape(-1, 2).min(axis=1).repeat(2)
        drawn = self._draw_people(usable, quota, stream(self.seed, "splits", "final"))
        return np.isin(np.arange(len(usable)), drawn)

    def _counts(self, chosen: Flags) -> Array:
        """Count people by stratum: each cohort's classes in turn, such as controls and then cases."""
        return np.bincount(self.stratum[chosen], minlength=self.classes * len(self.cohort_names))

    def _in_usable_cohort(self, counted: Flags) -> Flags:
        if not self.settings.balance or len(self.cohort_names) == 1:
            return np.ones(len(self.samples), bool)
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
        size = self.settings.test_size or self.settings.test_fraction * eligible.sum()
        if size >= eligible.sum():
            raise InputError(f"splits.test_size is {size:,}, of only {eligible.sum():,} people.")
        if np.bincount(self.family[eligible]).max() > LARGEST_FAMILY_SHARE * eligible.sum():
            raise FamiliesTooLarge
        quota = self._share_out(self._counts(eligible), round(size))
        return [
            self._draw_families(eligible, quota, stream(self.seed, "splits", "test", number + 1))
            for number in range(self.settings.count)
        ]

    def _whole_cohorts(self, eligible: Flags) -> list[Flags]:
        """Deal the cohorts, largest first, into test sets of similar size."""
        sizes = np.bincount(self.cohort[eligible])
        if np.count_nonzero(sizes) < 2:
            raise InputError("`splits.by: cohort` needs phenotypes.cohort with two usable cohorts.")
        tests = np.zeros(
            (min(self.settings.count, int(np.count_nonzero(sizes))), len(eligible)), bool
        )
        if len(tests) == 1:
            return [eligible & (self.cohort == np.flatnonzero(sizes)[np.argmin(sizes[sizes > 0])])]
        for cohort in np.argsort(-sizes, kind="stable"):
            tests[tests.sum(axis=1).argmin()] |= eligible & (self.cohort == cohort)
        return list(tests)

    def _choose_training(self, role_of: Array, rng: np.random.Generator) -> None:
        pool = role_of == SURPLUS
        share = self.settings.validation_fraction
        counts = self._counts(pool)
        validation = self._draw_families(pool, self._share_out(counts, share * pool.sum()), rng)
        parts = {VALIDATION: validation, FIT: pool & ~validation}
        usable = {role: self._counts(part) for role, part in parts.items()}
        if self.settings.balance:
            usable = {role: n.reshape(-1, 2).min(axis=1).repeat(2) for role, n in usable.items()}
        if size := self.settings.train_size:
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
            role_of[self._draw_people(part, usable[role], rng)] = role

    def _thinned(self, counts: Array, size: int) -> Array:
        if self.settings.balance:
            return apportion(counts[::2], size // 2).repeat(2)
        return self._share_out(counts, size)

    def _share_out(self, counts: Array, size: float) -> Array:
        """Quotas in proportion to `counts`: between the classes first, then between cohorts."""
        by_class = counts.reshape(-1, self.classes).T
        totals = np.maximum(apportion(by_class.sum(axis=1), round(size)), by_class.any(axis=1))
        return np.column_stack(list(map(apportion, by_class, totals, strict=True))).ravel()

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

    def _require_enough(self, role_of: Array, number: int) -> None:
        for role, fewest in FEWEST_INFORMATIVE.items():
            own = self.trait.take(role_of == role)
            if own.informative < fewest:
                raise InputError(
                    f"Split {number} would have {own.described} as {ROLES[role]} people, and needs "
                    f"{own.needed(fewest)}. The study has {self.trait.described}. "
                    "Add people, or change the `splits` settings."
                )


def apportion(counts: Array, size: int) -> Array:
    """Whole numbers in proportion to `counts` that sum to `size`, by largest remainder."""
    whole, remainder = np.divmod(counts * size, max(counts.sum(), 1))
    whole[np.argsort(-remainder, kind="stable")[: size - whole.sum()]] += 1
    quotas: Array = whole
    return quotas
