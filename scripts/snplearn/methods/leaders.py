"""The best variants of every split, kept while blocks stream past."""

import numpy as np

from snplearn.association.units import Ranking
from snplearn.core.arrays import Floats, Indices


class Leaders:
    """Takes blocks in genome order, so that the earlier of two tied variants stays."""

    def __init__(self, splits: int, depth: int) -> None:
        self.floor = np.full(splits, -np.inf)  # what a variant must beat to matter
        self._depth = depth
        self._found: list[tuple[Indices, Indices, Floats]] = []
        self._waiting = 0

    def add(self, places: Indices, statistics: Floats) -> None:
        """`statistics` is (variants, splits), with NaN for a variant that has none."""
        row, split = np.nonzero(statistics > self.floor)
        self._found.append((split, places[row], statistics[row, split]))
        self._waiting += len(row)
        if self._waiting > self._depth * len(self.floor):
            self._trim()

    def rankings(self) -> list[Ranking]:
        self._trim()
        return [Ranking.by_importance(places, values) for _, places, values in self._found]

    def _trim(self) -> None:
        split, places, values = map(np.concatenate, zip(*self._found, strict=True))
        order = np.argsort(split.astype(np.uint16), kind="stable")
        ends = np.cumsum(np.bincount(split, minlength=len(self.floor)))
        self._found, self._waiting = [], 0
        for index, rows in enumerate(np.split(order, ends[:-1])):
            if len(rows) >= self._depth:
                self.floor[index] = np.partition(values[rows], -self._depth)[-self._depth]
                above, tied = values[rows] > self.floor[index], values[rows] == self.floor[index]
                rows = rows[above | (tied & (tied.cumsum() <= self._depth - above.sum()))]
            self._found.append((split[rows], places[rows], values[rows]))
