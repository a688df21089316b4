"""Kinship by the KING-robust estimator (Manichaikul et al. 2010)."""

import math

import numpy as np
import pandas as pd
from numba import njit
from scipy.special import ndtri

from snplearn.core.arrays import MISSING, Array, Indices, evenly
from snplearn.core.parallel import EVERYTHING, Shard, parallel, spans
from snplearn.core.simd import popcount
from snplearn.genotypes.matrix import Genotypes
from snplearn.stats.bit_columns import (
    COLUMNS,
    GROUP,
    RowLists,
    as_bits,
    column_group,
    count_columns,
    empty_tiles,
    row_lists,
)
from snplearn.stats.bits import HET, HOM_ALT, NO_CALL, pack

# Above KING's usual 0.354, which siblings reach in inbred stock. A duplicate with 3% of its
# calls wrong still has 0.47.
DUPLICATE = 0.42
FIRST_COUSINS = 0.0442  # KING's lower limit for the third degree
# People who are no close kin can share a haplotype along one chromosome. That gives a kinship of
# 0.25 on its markers, and somewhat more by chance.
ONE_SHARED_CHROMOSOME = 0.35
FALSE_RELATIVES_PER_PERSON = 0.02
FEWEST_TO_RECOGNISE = 50  # markers; with far fewer, strangers pass for duplicates
SCREEN_ERRORS = (
    4.4  # the screen has markers enough to put the threshold this many standard errors out
)
SCREEN_MARGIN = 3  # and it passes pairs that fall this many short of it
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
    if markers["independent"].sum() < FEWEST_TO_RECOGNISE:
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
    genotypes: Genotypes,
    markers: pd.DataFrame,
    threshold: float,
    threads: int,
    shard: Shard = EVERYTHING,
) -> tuple[Indices, Indices, Array]:
    """A shard's share of the pairs above `threshold`: first person, second person and kinship."""
    # A screen of well-spread, independent markers rules out nearly every pair.
    independent = markers[markers["independent"]]
    wanted = len(independent) * (SCREEN_ERRORS * _standard_error(independent) / threshold) ** 2
    screen = independent.iloc[evenly(len(independent), math.ceil(wanted))]
    cutoff = threshold - SCREEN_MARGIN * _standard_error(screen)
    tiles, totals = _bits_by_marker(genotypes, screen, threads)
    bits = _bits_by_person(genotypes.take(markers["row"].to_numpy()), threads)

    def search(start: int) -> Array:
        own, group = tiles[start // COLUMNS], start % COLUMNS // GROUP
        het, hom, lost = (column_group(each, group) for each in own)
        marks = het + 2 * hom + 3 * lost
        return _pairs_above(tiles, totals, row_lists(marks, 3), start, cutoff, bits, threshold)

    starts = range(0, genotypes.sample_count, GROUP)[shard.number - 1 :: shard.total]
    first, second, kinship = np.concatenate(
        [np.zeros((0, 3)), *parallel(search, starts, threads, "kinship")]
    ).T
    return first.astype(np.int64), second.astype(np.int64), kinship


def _bits_by_marker(
    genotypes: Genotypes, markers: pd.DataFrame, threads: int
) -> tuple[Array, Array]:
    """For each COLUMNS people, tiles of one minor allele, of two and of no call; and each person's sums."""
    panel, count = genotypes.take(markers["row"].to_numpy()), -(-genotypes.sample_count // COLUMNS)
    rare = np.where(markers["frequency"] > 0.5, 0, 2).astype(np.int8)[:, None]
    tiles = empty_tiles(3 * count, len(panel)).reshape(count, 3, len(panel) + 1, -1)

    def fill(span: slice) -> Array:
        calls = panel.calls(span)
        flags = np.zeros((3, len(calls), count * COLUMNS), bool)
        flags[..., : calls.shape[1]] = calls == 1, calls == rare[span], calls == MISSING
        tiles[:, :, span] = as_bits(flags.reshape(3, -1, count, COLUMNS)).transpose(2, 0, 1, 3)
        return flags.sum(axis=1, dtype=np.uint16)

    return tiles, sum(panel.scan(fill, threads), np.zeros((3, count * COLUMNS), np.float32))


def _bits_by_person(genotypes: Genotypes, threads: int) -> Array:
    """(people, 3, words), padded with zeros that count for nothing."""
    bits = np.zeros(
        (genotypes.sample_count, 3, VECTOR * -(-len(genotypes) // VECTOR) // 64), np.uint64
    )

    def fill(span: slice) -> None:
        block = pack(genotypes.calls(span).T)
        bits[..., span.start // 64 :][..., : block.shape[2]] = block

    list(parallel(fill, spans(len(genotypes), 512), threads))
    return bits


@njit(cache=True, nogil=True)
def _pairs_above(
    tiles: Array,
    totals: Array,
    lists: RowLists,
    start: int,
    cutoff: float,
    bits: Array,
    threshold: float,
) -> Array:
    """Of the GROUP people from `start`, whose screen markers are in `lists`, with everyone after them."""
    found = []
    counts = np.empty((3, 3 * GROUP, COLUMNS), np.float32)  # by the other's call, then their own
    passed = np.empty((GROUP, COLUMNS), np.bool_)
    for tile in range(start // COLUMNS, len(tiles)):
        for kind in range(3):
            count_columns(tiles[tile, kind], lists, counts[kind])
        _screen(counts, totals, start, tile * COLUMNS, cutoff, passed)
        for second in range(tile * COLUMNS, min((tile + 1) * COLUMNS, len(bits))):
            for first in range(start, min(start + GROUP, second)):
                if passed[first - start, second % COLUMNS]:
                    kinship = _kinship(bits, first, second)
                    if kinship > threshold:
                        found.append((float(first), float(second), kinship))
    pairs = np.empty((len(found), 3))
    for index, pair in enumerate(found):
        pairs[index, 0], pairs[index, 1], pairs[index, 2] = pair
    return pairs


@njit(cache=True, error_model="numpy")
def _screen(
    counts: Array, totals: Array, start: int, others: int, cutoff: float, passed: Array
) -> None:
    hets, homs = totals[HET, others:], totals[HOM_ALT, others:]
    for a in range(GROUP):
        het, hom, lost = 3 * a + HET, 3 * a + HOM_ALT, 3 * a + NO_CALL
        own_hets, own_homs = totals[HET, start + a], totals[HOM_ALT, start + a]
        for b in range(COLUMNS):
            hets_a, hets_b = own_hets - counts[NO_CALL, het, b], hets[b] - counts[HET, lost, b]
            opposite = (
                own_homs - counts[HET, hom, b] - counts[HOM_ALT, hom, b] - counts[NO_CALL, hom, b]
            )
            opposite += (
                homs[b]
                - counts[HOM_ALT, het, b]
                - counts[HOM_ALT, hom, b]
                - counts[HOM_ALT, lost, b]
            )
            passed[a, b] = _king(hets_a, hets_b, counts[HET, het, b], opposite) > cutoff


@njit(cache=True, inline="always")
def _king(hets_a: float, hets_b: float, both: float, opposite: float) -> float:
    """From counts where both have a call: each one's heterozygotes, shared ones and opposite homozygotes."""
    fewer = min(hets_a, hets_b)
    return 0.5 - (hets_a + hets_b - 2 * both + 4 * opposite) / (4 * fewer) if fewer else -np.inf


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
    return _king(hets_a, hets_b, both, opposite)
