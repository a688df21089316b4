"""Duplicates and relatives, by the KING-robust estimator (Manichaikul et al. 2010)."""

import math
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numba import njit
from scipy.special import ndtri

from snplearn.arrays import Array, Indices
from snplearn.cohort.ancestry import ancestry_outliers
from snplearn.cohort.markers import evenly
from snplearn.cohort.matching import require_both_classes
from snplearn.genotypes.bits import HET, HOM_ALT, NO_CALL, pack
from snplearn.genotypes.matrix import Genotypes
from snplearn.parallel import parallel, spans
from snplearn.simd import popcount
from snplearn.stats.graphs import greedy_independent, linked_groups

# Above KING's usual 0.354, which siblings reach in inbred stock. A duplicate with 3% of its
# calls wrong still has 0.47.
DUPLICATE = 0.42
FIRST_COUSINS = 0.0442  # KING's lower limit for the third degree
# People who are no close kin can share a haplotype along one chromosome. That gives a kinship of
# 0.25 on its markers, and somewhat more by chance.
ONE_SHARED_CHROMOSOME = 0.35
FALSE_RELATIVES_PER_PERSON = 0.02
SCREEN_ERRORS = (
    4.4  # the screen has markers enough to put the threshold this many standard errors out
)
SCREEN_MARGIN = 3  # and it passes pairs that fall this many short of it
ROWS_PER_TASK = 128
VECTOR = 2048  # markers that the counting loop takes at once


@dataclass(frozen=True)
class Kinship:
    people: pd.DataFrame  # duplicates gain a reason; everyone gains `unrelated`
    pairs: pd.DataFrame  # sample, other_sample, kinship
    threshold: float | None  # of the pairs; None if none were looked for
    note: str  # for the report

    def sample_table(self) -> pd.DataFrame:
        table = self.people.assign(kept=self.people["reason"].isna()).astype({"status": "Int8"})
        first = ["sample", "kept", "reason", "apoe"]
        return table[first + [column for column in table if column not in first]]


def find_kin(
    genotypes: Genotypes,
    people: pd.DataFrame,
    markers: pd.DataFrame,
    max_kinship: float | str | None,
    threads: int,
    drop_outliers: bool = False,
) -> Kinship:
    """`genotypes` holds the store's rows, for the people who have no `reason` yet."""
    people = people.copy()
    studied = people[people["reason"].isna()]
    threshold, note = kinship_threshold(markers, len(studied), max_kinship)
    first: Indices = np.zeros(0, np.int64)
    second = first
    kinship = np.zeros(0)
    if threshold is not None:
        first, second, kinship = related_pairs(genotypes, markers, threshold, threads)
    names = np.sort([studied["sample"].to_numpy()[side] for side in (first, second)], axis=0)
    pairs = pd.DataFrame({"sample": names[0], "other_sample": names[1]}, dtype="str")
    pairs = pairs.assign(kinship=kinship).sort_values(["sample", "other_sample"])

    same = kinship > DUPLICATE
    copies = studied.assign(person=linked_groups(len(studied), first[same], second[same]))
    copies = copies.sort_values(["call_rate", "sample"], ascending=[False, True])
    people.loc[copies.index[copies.duplicated("person")], "reason"] = "duplicate"
    conflicts = copies.groupby("person")["status"].transform("nunique") > 1
    people.loc[copies.index[conflicts], "reason"] = "duplicate with conflicting status"
    require_both_classes(people, "removing duplicates")

    if drop_outliers:
        unrelated = np.flatnonzero(_unrelated(people, pairs)[studied.index])
        far = studied.index[ancestry_outliers(genotypes, unrelated, markers, threads)]
        people["reason"] = people["reason"].fillna(pd.Series("outlying ancestry", far))
    return Kinship(people.assign(unrelated=_unrelated(people, pairs)), pairs, threshold, note)


def _unrelated(people: pd.DataFrame, pairs: pd.DataFrame) -> "pd.Series[bool]":
    kept = people.loc[people["reason"].isna(), "sample"].sort_values()
    first, second, _ = pairs_among(pairs, kept)
    return people.index.to_series().isin(kept.index[greedy_independent(len(kept), first, second)])


def kinship_threshold(
    markers: pd.DataFrame,
    people: int,
    max_kinship: float | str | None,
    tolerated: float = FALSE_RELATIVES_PER_PERSON,
) -> tuple[float | None, str]:
    """The kinship above which two people count as relatives, and a note if that is not the wanted one.

    `max_kinship` is a number, "auto" for first cousins, or None for no search. It is raised until
    chance gives at most `tolerated` false relatives per person.
    """
    if max_kinship is None:
        return None, "Duplicates and relatives were not looked for: splits.max_kinship is null."
    if markers.empty:
        return None, (
            "The variants cover one region or are too few to tell duplicates and relatives, "
            "so none were looked for."
        )
    independent = markers[markers["independent"]]
    wanted = FIRST_COUSINS if isinstance(max_kinship, str) else min(max_kinship, DUPLICATE)
    by_chance = -ndtri(tolerated / people) * _standard_error(independent)
    floors = {f"{len(independent):,} independent variants are too few": by_chance}
    if max_kinship == "auto":
        share = markers["chrom"].value_counts(normalize=True).max()
        floors["The variants cover too little of the genome"] = ONE_SHARED_CHROMOSOME * share
    cause = max(floors, key=floors.__getitem__)
    if floors[cause] <= wanted:
        return wanted, ""
    threshold = min(round(float(floors[cause]), 4), DUPLICATE)
    return threshold, f"{cause} to tell relatives with a kinship under {threshold:.2g} from chance."


def _standard_error(independent: pd.DataFrame) -> float:
    """Of two unrelated people's kinship: a marker with heterozygosity h adds 3h² to its variance."""
    het = (independent["frequency"] * (1 - independent["frequency"])).to_numpy()
    return float(np.sqrt(3) / 2 * np.linalg.norm(het) / het.sum())


def related_pairs(
    genotypes: Genotypes, markers: pd.DataFrame, threshold: float, threads: int
) -> tuple[Indices, Indices, Array]:
    """The pairs whose kinship is above `threshold`: first person, second person and kinship."""
    # A screen of well-spread, independent markers rules out nearly every pair.
    independent = markers[markers["independent"]]
    wanted = len(independent) * (SCREEN_ERRORS * _standard_error(independent) / threshold) ** 2
    screen = independent.iloc[evenly(len(independent), VECTOR * math.ceil(wanted / VECTOR))]
    cutoff = threshold - SCREEN_MARGIN * _standard_error(screen)
    screen_bits = _bits_by_person(genotypes.take(screen["row"].to_numpy()), threads)
    bits = _bits_by_person(genotypes.take(markers["row"].to_numpy()), threads)
    tasks = spans(genotypes.people, ROWS_PER_TASK)
    found = parallel(
        lambda rows: _pairs_above(screen_bits, cutoff, bits, threshold, rows.start, rows.stop),
        tasks,
        threads,
        "kinship",
    )
    first, second, kinship = np.concatenate(list(found)).T
    return first.astype(np.int64), second.astype(np.int64), kinship


def _bits_by_person(genotypes: Genotypes, threads: int) -> Array:
    """(people, 3, words), padded with zeros that count for nothing to whole vectors."""
    blocks = parallel(
        lambda span: pack(genotypes.calls(span).T), spans(len(genotypes), 512), threads
    )
    bits = np.concatenate(list(blocks), axis=2)
    return np.pad(bits, ((0, 0), (0, 0), (0, -bits.shape[2] % (VECTOR // 64))))


@njit(cache=True, nogil=True)
def _pairs_above(
    screen: Array, cutoff: float, bits: Array, threshold: float, start: int, stop: int
) -> Array:
    found = []
    for second in range(start + 1, len(bits)):
        for first in range(start, min(stop, second)):
            if _kinship(screen, first, second) > cutoff:
                kinship = _kinship(bits, first, second)
                if kinship > threshold:
                    found.append((float(first), float(second), kinship))
    pairs = np.empty((len(found), 3))
    for index, pair in enumerate(found):
        pairs[index, 0], pairs[index, 1], pairs[index, 2] = pair
    return pairs


@njit(cache=True, inline="always")
def _kinship(bits: Array, a: int, b: int) -> float:
    hets_a = hets_b = both = opposite = 0
    for w in range(bits.shape[2]):
        het_a, het_b = bits[a, HET, w], bits[b, HET, w]
        called = ~(bits[a, NO_CALL, w] | bits[b, NO_CALL, w])
        hets_a += popcount(het_a & called)
        hets_b += popcount(het_b & called)
        both += popcount(het_a & het_b)
        opposite += popcount(
            (bits[a, HOM_ALT, w] ^ bits[b, HOM_ALT, w]) & called & ~(het_a | het_b)
        )
    fewer = min(hets_a, hets_b)
    return 0.5 - (hets_a + hets_b - 2 * both + 4 * opposite) / (4 * fewer) if fewer else -np.inf


def pairs_among(pairs: pd.DataFrame, samples: "pd.Series[str]") -> tuple[Indices, Indices, Array]:
    """The pairs that lie within `samples`, as places in it, and their kinship."""
    first, second = (pd.Index(samples).get_indexer(pairs[c]) for c in ("sample", "other_sample"))
    inside = (first >= 0) & (second >= 0)
    return first[inside], second[inside], pairs["kinship"].to_numpy(float)[inside]
