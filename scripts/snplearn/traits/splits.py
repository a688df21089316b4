"""Who trains and who tests. Relatives stay together."""

from collections.abc import Callable, Iterable
from contextlib import suppress

import numpy as np
import pandas as pd

from snplearn.core.arrays import Array, Flags
from snplearn.core.errors import InputError
from snplearn.samples.relatives import pairs_among
from snplearn.samples.sheet import SampleSheet
from snplearn.stats.graphs import bounded_groups, linked_groups
from snplearn.traits.kinds import kind_in
from snplearn.traits.roles import FIT, NO_ROLE, REASONS, ROLES, TEST, VALIDATION
from snplearn.traits.settings import SplitSettings
from snplearn.traits.splitter import FamiliesTooLarge, Splitter

LARGEST_CUT_SHARE = 0.125  # of the people, in one piece of a family that has to be cut


def read_fixed_roles(phenotypes: SampleSheet, column: str, ids: pd.Series[str]) -> Array:
    """FIT for train, TEST for test and NO_ROLE for a blank."""
    cells = phenotypes.labels_by_line(column, "splits.column").dropna().str.casefold()
    for line in cells.index[~cells.isin(["train", "test", "unused"])]:
        raise phenotypes.sheet.fault(
            line, f"{cells[line]!r} in column {column!r} must be train, test, unused or blank."
        )
    labels = phenotypes.text(column, "splits.column").str.casefold()
    return labels.reindex(ids).map({"train": FIT, "test": TEST}).fillna(NO_ROLE).to_numpy(int)


def draw_splits(
    samples: pd.DataFrame,
    relatives: pd.DataFrame,
    settings: SplitSettings,
    seed: int,
    fixed: Array | None = None,
) -> Array:
    """(splits, people) roles, for people with a sample, trait and cohort."""
    one_class_cohorts(samples)
    order = samples["sample"].argsort().to_numpy()  # so that the files' order cannot matter
    first, second, kinship = pairs_among(relatives, samples["sample"].iloc[order])

    def attempt(together: Flags) -> Array:
        splitter = Splitter(samples.iloc[order], first[together], second[together], settings, seed)
        return splitter.draw(None if fixed is None else fixed[order])[:, np.argsort(order)]

    def first_that_works[Choice](
        choices: Iterable[Choice], together: Callable[[Choice], Flags]
    ) -> tuple[Choice, Array]:
        *others, last = choices
        for choice in others:
            with suppress(FamiliesTooLarge, InputError):
                return choice, attempt(together(choice))
        return last, attempt(together(last))

    def within_pieces(most: int) -> Flags:
        piece = bounded_groups(len(samples), first, second, kinship, most)
        inside: Flags = piece[first] == piece[second]
        return inside

    try:
        return attempt(kinship > -1)
    except (FamiliesTooLarge, InputError) as problem:
        attempt(kinship > 1)  # with no relatives at all: if that fails too, they are not the cause
        if settings.max_kinship == "auto":
            most = max(int(LARGEST_CUT_SHARE * len(samples)), 1)
            return first_that_works([most >> n for n in range(most.bit_length())], within_pieces)[1]
        thresholds = np.arange(np.ceil(100 * kinship.min()), 51) / 100
        threshold, _ = first_that_works(thresholds, lambda threshold: kinship > threshold)
        largest = np.bincount(linked_groups(len(samples), first, second)).max()
        raise InputError(
            f"Related groups are too large to split: the largest holds {largest:,} of "
            f"{len(samples):,} people. The smallest splits.max_kinship that works is {threshold}. "
            "Or leave it unset, and the families are cut at their weakest links. Either way, "
            "relatives can then be on both sides, which flatters a model."
        ) from problem


def final_people(samples: pd.DataFrame, roles: Array, settings: SplitSettings, seed: int) -> Flags:
    order, no_one = samples["sample"].argsort().to_numpy(), np.zeros(0, int)
    splitter = Splitter(samples.iloc[order], no_one, no_one, settings, seed)
    return splitter.final_people(roles[0, order])[np.argsort(order)]


def relatives_across(samples: pd.DataFrame, relatives: pd.DataFrame, roles: Array) -> str:
    """A sentence on the closest relatives that any split parts, or none if it parts no one."""
    first, second, kinship = pairs_among(relatives, samples["sample"])
    parted = np.zeros(len(kinship), bool)
    for role_of in roles:
        tests, trains = role_of == TEST, np.isin(role_of, [FIT, VALIDATION])
        parted |= (tests[first] & trains[second]) | (tests[second] & trains[first])
    if not parted.any():
        return ""
    return (
        "The families are too connected to keep whole: the nearest relatives across a split have "
        f"a kinship of {kinship[parted].max():.2f} (siblings have 0.25), which flatters the models."
    )


def one_class_cohorts(samples: pd.DataFrame) -> pd.DataFrame:
    """The `controls` and `cases` of each cohort that has only one of them. It is an error if all do."""
    if not kind_in(samples).has_cases:
        return pd.DataFrame()
    counts = pd.crosstab(samples["cohort"], samples["status"]).set_axis(
        ["controls", "cases"], axis=1
    )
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


def split_table(roles: Array, ids: pd.Series[str]) -> pd.DataFrame:
    order = ids.argsort().to_numpy()
    codes = roles[:, order].ravel()
    return pd.DataFrame(
        {
            "split": np.repeat(np.arange(1, len(roles) + 1), len(ids)),
            "sample": ids.array.take(np.tile(order, len(roles))),
            "role": pd.array(ROLES, dtype="str").take(codes),
            "reason": pd.array(REASONS, dtype="str").take(codes),
        }
    )
