"""All pairs of variants against two groups of people, from 3 x 3 tables counted in bits."""

import numpy as np
from numba import njit

from snplearn.core.arrays import Array, Calls, Flags, Floats, Indices
from snplearn.core.parallel import parallel, spans
from snplearn.core.simd import popcount
from snplearn.genotypes.matrix import Genotypes
from snplearn.stats.bits import HET, HOM_ALT, pack

TILE = 64  # partners at a time: their bits stay in the cache, and fill whole vectors
ROWS_PER_TASK = 256


class PairScan:
    """The interaction statistic T of every pair, with no covariates and about 4 degrees of freedom.

    Each genotype is coded by dosage and by dominance. T sums, over the four products of codes,
    the squared score over its own variance. A missing call counts as the commoner homozygote.
    """

    def __init__(self, genotypes: Genotypes, is_case: Flags, threads: int) -> None:
        self._threads, self._variants = threads, len(genotypes)
        cases, controls = np.flatnonzero(is_case), np.flatnonzero(~is_case)
        self._case_words, self._case_share = -(-len(cases) // 64), float(is_case.mean())
        tiles = -(-len(genotypes) // TILE)
        words = self._case_words + -(-len(controls) // 64)
        self._bits = np.zeros((tiles, words, 2, TILE), np.uint64)
        self._margins = np.zeros((tiles, 2, 3, TILE), np.float32)  # cases and controls by genotype
        self._codes = np.zeros((tiles, 2, 3, TILE), np.float32)

        def fill(tile: int) -> None:
            calls = _by_minor_allele(genotypes.calls(slice(tile * TILE, (tile + 1) * TILE)))
            planes = [
                pack(calls.take(people, axis=1))[:, [HET, HOM_ALT]] for people in (cases, controls)
            ]
            carriers = np.array([np.bitwise_count(plane).sum(axis=2).T for plane in planes], float)
            rest = [[len(cases)], [len(controls)]] - carriers.sum(axis=1)
            margins = np.concatenate([rest[:, None], carriers], axis=1)
            self._bits[tile, ..., : len(calls)] = np.concatenate(planes, axis=2).T
            self._margins[tile, ..., : len(calls)] = margins
            self._codes[tile, ..., : len(calls)] = _cell_codes(margins.sum(axis=0))

        list(parallel(fill, range(tiles), threads))

    def best(
        self, rows: Indices, clear_from: Indices, keep: int
    ) -> tuple[Indices, Indices, Floats]:
        """The `keep` best pairs of one of `rows` with any other variant: both members, and T.

        A pair is skipped if its later member comes before `clear_from` of its earlier one.
        """
        scanned = np.zeros(self._variants, bool)
        scanned[rows] = True
        floor, found = [0.0], np.zeros((0, 3))

        def scan(span: slice) -> Floats:
            arrays = self._bits, self._margins, self._codes, self._case_words, self._case_share
            return _scan(*arrays, rows[span], scanned, clear_from, floor[0], keep)

        for pairs in parallel(scan, spans(len(rows), ROWS_PER_TASK), self._threads, "pairs"):
            found = np.concatenate([found, pairs])
            if len(found) > keep:
                floor[0] = np.partition(found[:, 2], -keep)[-keep]
                found = found[found[:, 2] >= floor[0]]
        found = found[np.lexsort((found[:, 1], found[:, 0], -found[:, 2]))[:keep]]
        return found[:, 0].astype(np.int64), found[:, 1].astype(np.int64), found[:, 2]


def _by_minor_allele(calls: Calls) -> Calls:
    turned = (calls == 2).sum(axis=1, dtype=np.int32) > (calls == 0).sum(axis=1, dtype=np.int32)
    calls[turned] = np.where(calls[turned] < 0, calls[turned], 2 - calls[turned])
    return calls


def _cell_codes(counts: Floats) -> Floats:
    """(2, 3, variants): centred dosage, and the contrast that is orthogonal to it and to 1."""
    dosage = np.arange(3.0)[:, None]
    additive = dosage - (dosage * counts).sum(axis=0) / counts.sum(axis=0)
    dominance = np.array([[-1], [2], [-1]]) * counts.min(axis=0) / np.maximum(counts, 1)
    return np.array([additive, dominance])


@njit(cache=True, nogil=True)
def _scan(
    bits: Array,
    margins: Array,
    codes: Array,
    case_words: int,
    case_share: float,
    rows: Indices,
    scanned: Flags,
    clear_from: Indices,
    floor: float,
    keep: int,
) -> Floats:
    found, count = np.empty((2 * keep + TILE, 3)), 0
    own = np.empty((len(rows), bits.shape[1], 2), np.uint64)
    for index, row in enumerate(rows):
        for word in range(bits.shape[1]):
            for kind in range(2):
                own[index, word, kind] = bits[row // TILE, word, kind, row % TILE]
    cells, statistic = np.empty((2, 4, TILE), np.int64), np.empty(TILE, np.float32)
    for tile in range(len(bits)):
        start, stop = tile * TILE, min((tile + 1) * TILE, len(scanned))
        all_scanned = scanned[start:stop].all()
        for index, row in enumerate(rows):
            if all_scanned and stop <= row:
                continue  # those pairs are met from their other member
            _count(own[index, :case_words], bits[tile, :case_words], cells[0])
            _count(own[index, case_words:], bits[tile, case_words:], cells[1])
            here, lane = row // TILE, row % TILE
            _statistic(
                cells,
                margins[here],
                codes[here],
                lane,
                margins[tile],
                codes[tile],
                case_share,
                statistic,
            )
            for other in range(start, stop):
                if statistic[other - start] >= floor:
                    first, second = min(row, other), max(row, other)
                    if second >= clear_from[first] and not (other < row and scanned[other]):
                        found[count, 0] = first
                        found[count, 1] = second
                        found[count, 2] = statistic[other - start]
                        count += 1
            if count >= 2 * keep:
                count, floor = _keep_best(found[:count], keep)
    return found[:count]


@njit(cache=True)
def _keep_best(found: Floats, keep: int) -> tuple[int, float]:
    """Move the best rows to the front, in their order. Returns their count and the lowest."""
    floor = np.sort(found[:, 2])[-keep]
    count, ties = 0, keep - np.sum(found[:, 2] > floor)
    for index in range(len(found)):
        if found[index, 2] > floor or (found[index, 2] == floor and ties > 0):
            ties -= found[index, 2] == floor
            for column in range(3):
                found[count, column] = found[index, column]
            count += 1
    return count, floor


@njit(cache=True)
def _count(own: Array, partners: Array, cells: Array) -> None:
    """The four cells in which both variants carry the minor allele. Margins give the rest."""
    total = cells.reshape(-1)
    total[:] = 0
    flat = partners.reshape(-1)
    for word in range(len(own)):
        het, hom, both = own[word, 0], own[word, 1], flat[word * 2 * TILE :]
        for lane in range(2 * TILE):
            total[lane] += popcount(het & both[lane])
            total[2 * TILE + lane] += popcount(hom & both[lane])


@njit(cache=True, fastmath=True, error_model="numpy")
def _statistic(
    cells: Array,
    own_margins: Array,
    own_codes: Array,
    own: int,
    margins: Array,
    codes: Array,
    case_share: float,
    statistic: Array,
) -> None:
    f = np.float32
    residual = (f(1) - f(case_share), -f(case_share))
    score, variance = np.empty((3, TILE), f), np.empty((3, TILE), f)
    statistic[:] = 0
    for code in range(2):
        u0, u1, u2 = own_codes[code, 0, own], own_codes[code, 1, own], own_codes[code, 2, own]
        score[:], variance[:] = 0, 0
        # Sum over this variant's genotypes, for each genotype of the partner.
        for group in range(2):
            r, n1, n2 = residual[group], own_margins[group, 1, own], own_margins[group, 2, own]
            for lane in range(TILE):
                n11, n12 = f(cells[group, 0, lane]), f(cells[group, 1, lane])
                n21, n22 = f(cells[group, 2, lane]), f(cells[group, 3, lane])
                hets, homs = (n1 - n11 - n12, n11, n12), (n2 - n21 - n22, n21, n22)
                for genotype in range(3):
                    het, hom = hets[genotype], homs[genotype]
                    rest = margins[group, genotype, lane] - het - hom
                    score[genotype, lane] += r * (u0 * rest + u1 * het + u2 * hom)
                    variance[genotype, lane] += (
                        r * r * (u0 * u0 * rest + u1 * u1 * het + u2 * u2 * hom)
                    )
        for other in range(2):
            for lane in range(TILE):
                total, spread = f(0), f(1e-12)
                for genotype in range(3):
                    v = codes[other, genotype, lane]
                    total += v * score[genotype, lane]
                    spread += v * v * variance[genotype, lane]
                statistic[lane] += total * total / spread
