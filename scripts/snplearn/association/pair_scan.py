"""All pairs of variants against two groups of people, from 3 x 3 tables counted in bits."""

import numpy as np
from numba import njit

from snplearn.core.arrays import MISSING, Array, Calls, Flags, Floats, Indices
from snplearn.core.parallel import parallel, spans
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
from snplearn.stats.bits import GroupCounter

TILE = COLUMNS // 2  # variants, with a column for each of their two rarer genotypes


class PairScan:
    """The interaction statistic T of pairs, with no covariates and about 4 degrees of freedom.

    Each genotype is coded by dosage and by dominance. T sums, over the four products of codes,
    the squared score over its own variance. A missing call counts as the commoner homozygote.
    """

    def __init__(
        self, genotypes: Genotypes, is_case: Flags, anchors: Indices, threads: int
    ) -> None:
        self._threads, self._is_case, self._anchors = threads, is_case, len(anchors)
        counter = GroupCounter(np.array([is_case, ~is_case]))
        counts = np.concatenate(
            list(genotypes.scan(lambda span: counter.count(genotypes.calls(span)), threads))
        )
        counts, missing_as = _with_missing_filled(counts, counter.sizes)
        totals = counts.sum(axis=2)
        # A variant meets those after it, at a cost that follows its own carriers.
        anchors = anchors[np.argsort(-totals[anchors].max(axis=1), kind="stable")]
        self._order = np.r_[anchors, np.setdiff1d(np.arange(len(genotypes)), anchors)]
        by_count = np.argsort(-totals, axis=1, kind="stable").astype(np.int8)
        tiles = spans(len(genotypes), TILE)
        self._bits = empty_tiles(len(tiles), len(is_case))
        # Cases and controls by genotype, and each genotype's two codes. The commonest is first.
        self._margins, self._codes = np.zeros((2, len(tiles), 2, 3, TILE), np.float32)

        def fill(tile: int) -> None:
            rows = self._order[tiles[tile]]
            calls, kinds = genotypes.calls(rows), by_count[rows]
            calls += (calls < 0) * (missing_as[rows, None] - MISSING)
            flags = np.zeros((2, TILE, len(is_case)), bool)
            for rank in (1, 2):
                np.equal(calls, kinds[:, rank, None], out=flags[rank - 1, : len(rows)])
            self._bits[tile, :-1] = as_bits(flags.reshape(COLUMNS, -1).T)
            for target, values in (
                (self._margins, counts[rows].T),
                (self._codes, _cell_codes(totals[rows].T)),
            ):
                target[tile, ..., : len(rows)] = np.take_along_axis(values, kinds.T[None], axis=1)

        list(parallel(fill, range(len(tiles)), threads))

    def best(self, clear_from: Indices, keep: int) -> tuple[Indices, Indices, Floats]:
        """The `keep` best pairs of an anchor with any other variant: both members, and T.

        A pair is skipped if its later member comes before `clear_from` of its earlier one.
        """
        floor, found = [0.0], np.zeros((0, 3))
        is_control = ~self._is_case[:, None] * np.uint8(2)

        def scan(span: slice) -> Floats:
            tile, group = self._bits[span.start // TILE], span.start % TILE // GROUP
            kind = column_group(tile, group) + 2 * column_group(tile, group + TILE // GROUP)
            marks = np.ascontiguousarray(
                (kind + is_control * (kind > 0))[:, : span.stop - span.start]
            )
            carriers, share = row_lists(marks, 4), self._is_case.mean()
            arrays = self._bits, self._margins, self._codes, self._order, clear_from
            return _scan(*arrays, carriers, span.start, share, floor[0], keep)

        for pairs in parallel(scan, spans(self._anchors, GROUP), self._threads, "pairs"):
            found = np.concatenate([found, pairs])
            if len(found) > keep:
                floor[0] = np.partition(found[:, 2], -keep)[-keep]
                found = found[found[:, 2] >= floor[0]]
        found = found[np.lexsort((found[:, 1], found[:, 0], -found[:, 2]))[:keep]]
        return found[:, 0].astype(np.int64), found[:, 1].astype(np.int64), found[:, 2]


def _with_missing_filled(counts: Array, sizes: Indices) -> tuple[Array, Calls]:
    """From a GroupCounter's counts: (variants, call, group) counts, and the call that missing ones take."""
    het, hom_alt, missing = counts.transpose(1, 0, 2)
    hom_ref = sizes - counts.sum(axis=1)
    to_alt = (hom_alt.sum(axis=1) > hom_ref.sum(axis=1))[:, None]
    filled = np.stack([hom_ref + missing * ~to_alt, het, hom_alt + missing * to_alt], axis=1)
    return filled, 2 * to_alt[:, 0].astype(np.int8)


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
    order: Indices,
    clear_from: Indices,
    carriers: RowLists,
    start: int,
    case_share: float,
    floor: float,
    keep: int,
) -> Floats:
    """The variants from `start`, whose `carriers` are listed, each with all that follow it."""
    found, count = np.empty((2 * keep + TILE, 3)), 0
    cells = np.empty((len(carriers.starts) - 1, COLUMNS), np.float32)
    statistic = np.empty(TILE, np.float32)
    by_variant, here = cells.reshape(-1, 2, 4, TILE), start // TILE
    for tile in range(here, len(bits)):
        count_columns(bits[tile], carriers, cells)
        for row in range(start, start + len(by_variant)):
            own_margins, own_codes = margins[here, :, :, row % TILE], codes[here, :, :, row % TILE]
            _statistic(
                by_variant[row - start],
                own_margins,
                own_codes,
                margins[tile],
                codes[tile],
                case_share,
                statistic,
            )
            for lane in np.flatnonzero(statistic >= floor):
                other = tile * TILE + lane
                if row < other < len(order):
                    first, second = min(order[row], order[other]), max(order[row], order[other])
                    if second >= clear_from[first]:
                        found[count, 0], found[count, 1] = first, second
                        found[count, 2] = statistic[lane]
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


@njit(cache=True, fastmath=True, error_model="numpy")
def _statistic(
    cells: Array,
    own_margins: Array,
    own_codes: Array,
    margins: Array,
    codes: Array,
    case_share: float,
    statistic: Array,
) -> None:
    """`cells` are the four in which neither variant has its commonest genotype. Margins give the rest."""
    case, control = np.array([1 - case_share, -case_share], np.float32)
    own_cases, own_controls = _three(own_margins[0]), _three(own_margins[1])
    additive, dominance = _three(own_codes[0]), _three(own_codes[1])
    for lane in range(TILE):
        cases = _table(cells, 0, own_cases, margins, lane)
        controls = _table(cells, 1, own_controls, margins, lane)
        sums, squares = (
            _mixed(cases, case, controls, control),
            _mixed(cases, case * case, controls, control * control),
        )
        first = codes[0, 0, lane], codes[0, 1, lane], codes[0, 2, lane]
        second = codes[1, 0, lane], codes[1, 1, lane], codes[1, 2, lane]
        statistic[lane] = (
            _chi2(additive, first, sums, squares)
            + _chi2(additive, second, sums, squares)
            + _chi2(dominance, first, sums, squares)
            + _chi2(dominance, second, sums, squares)
        )


# Tuples stay in registers, so the loop above is vectorised.
Three = tuple[float, float, float]
Table = tuple[Three, Three, Three]  # by the partner's genotype, and then the variant's own


@njit(cache=True, inline="always")
def _three(values: Array) -> Three:
    return values[0], values[1], values[2]


@njit(cache=True, inline="always")
def _table(cells: Array, group: int, own: Three, margins: Array, lane: int) -> Table:
    n11, n12, n21, n22 = (
        cells[group, 0, lane],
        cells[group, 1, lane],
        cells[group, 2, lane],
        cells[group, 3, lane],
    )
    n10, n20 = own[1] - n11 - n12, own[2] - n21 - n22
    return (
        (margins[group, 0, lane] - n10 - n20, n10, n20),
        (margins[group, 1, lane] - n11 - n21, n11, n21),
        (margins[group, 2, lane] - n12 - n22, n12, n22),
    )


@njit(cache=True, inline="always")
def _mixed(one: Table, a: float, other: Table, b: float) -> Table:
    def row(x: Three, y: Three) -> Three:
        return a * x[0] + b * y[0], a * x[1] + b * y[1], a * x[2] + b * y[2]

    return row(one[0], other[0]), row(one[1], other[1]), row(one[2], other[2])


@njit(cache=True, inline="always")
def _chi2(u: Three, v: Three, sums: Table, squares: Table) -> float | np.float32:
    score = _form(u, v, sums)
    squared = (u[0] * u[0], u[1] * u[1], u[2] * u[2]), (v[0] * v[0], v[1] * v[1], v[2] * v[2])
    return score * score / (_form(squared[0], squared[1], squares) + np.float32(1e-12))


@njit(cache=True, inline="always")
def _form(u: Three, v: Three, table: Table) -> float:
    return _dot(v, (_dot(u, table[0]), _dot(u, table[1]), _dot(u, table[2])))


@njit(cache=True, inline="always")
def _dot(x: Three, y: Three) -> float:
    return x[0] * y[0] + x[1] * y[1] + x[2] * y[2]
