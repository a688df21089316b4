"""Kinship by the KING-robust estimator (Manichaikul et al. 2010)."""

import math

import numpy as np
import pandas as pd
from numba import njit
from scipy.special import ndtri

from snplearn.core.arrays import Array, Indices
from snplearn.core.parallel import parallel, spans
from snplearn.core.simd import popcount
from snplearn.genotypes.matrix import Genotypes
from snplearn.samples.markers import evenly
from snplearn.stats.bits import HET, HOM_ALT, NO_CALL, pack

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


def kinship_threshold(
    markers: pd.DataFrame,
    sample_count: int,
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
    by_chance = -ndtri(tolerated / sample_count) * _standard_error(independent)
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
    tasks = spans(genotypes.sample_count, ROWS_PER_TASK)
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
