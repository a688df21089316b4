"""Genotypes as a lazy (variants, people) matrix, which is all that methods see of the store."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from snplearn.core.arrays import MISSING, Array, Calls, Dosages, Indices, nearest_calls
from snplearn.core.errors import InputError
from snplearn.core.parallel import parallel, spans

BLOCK_CALLS = 1 << 22
MAX_LOADED_BYTES = 16 << 30
EVERY = slice(None)


class Reader(Protocol):
    @property
    def shape(self) -> tuple[int, int]: ...

    @property
    def has_dosages(self) -> bool: ...

    def read_exact(self, rows: Indices) -> Array:
        """Int8 calls or float32 dosages, with MISSING for missing."""

    def for_people(self, people: Indices) -> Reader: ...


class InMemory:
    """A reader over an array of calls or dosages."""

    def __init__(self, values: Array) -> None:
        self._values = values
        self.shape = (values.shape[0], values.shape[1])
        self.has_dosages = values.dtype != np.int8

    def read_exact(self, rows: Indices) -> Array:
        return self._values[rows]

    def for_people(self, people: Indices) -> InMemory:
        return InMemory(self._values.take(people, axis=1))


@dataclass(frozen=True)
class Genotypes:
    """Nothing is read until `calls` or `dosages` asks for it."""

    reader: Reader
    rows: Indices

    @classmethod
    def in_memory(cls, values: Array) -> Genotypes:
        return cls(InMemory(values), np.arange(len(values)))

    def __len__(self) -> int:
        return len(self.rows)

    @property
    def sample_count(self) -> int:
        return self.reader.shape[1]

    @property
    def block(self) -> int:
        """How many variants `scan` takes at a time."""
        return min(max(BLOCK_CALLS // self.sample_count, 16), 4096)

    def take(self, variants: Indices | slice) -> Genotypes:
        return Genotypes(self.reader, self.rows[variants])

    def followed_by(self, more: Reader) -> Genotypes:
        """With all the rows of a reader of the same people after these."""
        return Genotypes(Stacked(self, more), np.arange(len(self) + more.shape[0]))

    def for_people(self, people: Indices) -> Genotypes:
        """Keep only these people, in this order. Ascending order is the fastest to read."""
        return Genotypes(self.reader.for_people(people), self.rows)

    def exact(self, variants: Indices | slice = EVERY) -> Array:
        """The stored values: int8 calls or float32 dosages, with MISSING for missing."""
        rows = self.rows[variants]
        _refuse_if_too_large(len(rows), self.sample_count, 4 if self.reader.has_dosages else 1)
        return self.reader.read_exact(rows)

    def calls(self, variants: Indices | slice = EVERY) -> Calls:
        """A stored dosage gives its nearest call."""
        return nearest_calls(self.exact(variants))

    def dosages(self, variants: Indices | slice = EVERY) -> Dosages:
        _refuse_if_too_large(len(self.rows[variants]), self.sample_count, 4)
        values = self.exact(variants)
        return np.where(values == MISSING, np.float32("nan"), values)

    def scan[Result](
        self, work: Callable[[slice], Result], threads: int, label: str | None = None
    ) -> Iterator[Result]:
        """Yield `work(span)` in order, for spans of variants whose calls take a few MB."""
        return parallel(work, spans(len(self), self.block), threads, label)


@dataclass(frozen=True)
class Stacked:
    first: Genotypes
    second: Reader

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.first) + self.second.shape[0], self.first.sample_count

    @property
    def has_dosages(self) -> bool:
        return self.first.reader.has_dosages or self.second.has_dosages

    def read_exact(self, rows: Indices) -> Array:
        if not (later := rows >= len(self.first)).any():
            return self.first.exact(rows)
        values: Array = np.empty(
            (len(rows), self.shape[1]), np.float32 if self.has_dosages else np.int8
        )
        values[~later] = self.first.exact(rows[~later])
        values[later] = self.second.read_exact(rows[later] - len(self.first))
        return values

    def for_people(self, people: Indices) -> Stacked:
        return Stacked(self.first.for_people(people), self.second.for_people(people))


def _refuse_if_too_large(variants: int, people: int, bytes_each: int) -> None:
    if (size := variants * people * bytes_each) > MAX_LOADED_BYTES:
        raise InputError(
            f"{variants:,} variants of {people:,} people need {size / 2**30:,.0f} GiB at once; "
            f"the limit is {MAX_LOADED_BYTES >> 30} GiB. Lower the method's `top`."
        )
