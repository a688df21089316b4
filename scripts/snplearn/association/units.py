"""What is ranked, nominated and tested: a variant, or several together."""

from dataclasses import dataclass, field

import numpy as np

from snplearn.core.arrays import Array, Flags, Floats, Indices


@dataclass(frozen=True, order=True, slots=True)
class Unit:
    """One variant, a pair, or any set of them, by their places in the study's variants."""

    places: tuple[int, ...]

    @property
    def is_pair(self) -> bool:
        return len(self.places) == 2


def _best_first(places: Indices, importance: Array) -> tuple[Indices, Floats]:
    """Order the (units, members) places by importance. Ties go by position, and NaN is left out."""
    order = np.lexsort((*places.T[::-1], -importance))[: np.count_nonzero(~np.isnan(importance))]
    return places[order], importance[order].astype(float)


@dataclass(frozen=True)
class Ranking:
    """Variants and pairs, each from the most important down. Importance is the method's own measure."""

    places: Indices = field(default_factory=lambda: np.zeros(0, np.int64))
    importance: Floats = field(default_factory=lambda: np.zeros(0))
    pairs: Indices = field(default_factory=lambda: np.zeros((0, 2), np.int64))
    pair_importance: Floats = field(default_factory=lambda: np.zeros(0))

    @classmethod
    def by_importance(cls, places: Indices, importance: Array) -> Ranking:
        ordered, importance = _best_first(places[:, None], importance)
        return cls(ordered[:, 0], importance)

    def with_pairs(self, pairs: Indices, importance: Array) -> Ranking:
        """Add (pairs, 2) places, in any order."""
        return Ranking(self.places, self.importance, *_best_first(pairs, importance))

    def head(self, count: int) -> Ranking:
        """The best variants, and as many pairs."""
        return Ranking(*(values[:count] for values in vars(self).values()))

    def among(self, allowed: Flags) -> Ranking:
        """Without the units that hold a variant which is not `allowed`, given by place."""
        alone, paired = allowed[self.places], allowed[self.pairs].all(axis=1)
        return Ranking(
            self.places[alone],
            self.importance[alone],
            self.pairs[paired],
            self.pair_importance[paired],
        )
