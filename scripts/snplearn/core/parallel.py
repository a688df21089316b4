"""Ordered, bounded work on threads, and progress on the terminal."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any, NamedTuple

from threadpoolctl import threadpool_limits
from tqdm import tqdm


class Pool(ThreadPoolExecutor):
    """Threads that several chained streams can share."""

    def __init__(self, threads: int) -> None:
        super().__init__(threads)
        self.lookahead = threads + 1
        # Freeing one large buffer makes glibc keep smaller ones for reuse (see mallopt(3) on the
        # dynamic mmap threshold). Otherwise every block of a scan is paged in afresh.
        bytes(31 << 20)

    def stream[Item, Result](
        self, work: Callable[[Item], Result], items: Iterable[Item]
    ) -> Iterator[Result]:
        """Yield results in order. Unlike `map`, this holds only a few items at a time."""
        pending: deque[Future[Result]] = deque()
        for item in items:
            pending.append(self.submit(work, item))
            if len(pending) > self.lookahead:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()


def parallel[Item, Result](
    work: Callable[[Item], Result], items: Iterable[Item], threads: int, label: str | None = None
) -> Iterator[Result]:
    """Yield `work(item)` in order, with progress when `label` is given.

    BLAS runs on one thread per item, so the results do not depend on `threads`.
    """
    todo = list(items)
    with threadpool_limits(1), Pool(threads) as pool:
        results = pool.stream(work, todo)
        yield from progress(label, iterable=results, total=len(todo)) if label else results


def progress(label: str, **options: Any) -> tqdm[Any]:
    """A progress bar that appears only once the work has proved slow."""
    return tqdm(desc=label, delay=3, mininterval=2, **options)


def spans(count: int, size: int) -> list[slice]:
    """Cut range(count) into slices of at most `size`."""
    size = max(size, 1)
    return [slice(start, min(start + size, count)) for start in range(0, count, size)]


class Shard(NamedTuple):
    """One of several jobs that share a piece of work."""

    number: int  # from 1
    total: int

    @classmethod
    def named(cls, name: str) -> Shard:
        """Parse a name such as 2of3."""
        return cls(*map(int, name.split("of")))

    def share_of(self, count: int, unit: int = 1) -> slice:
        """This job's share of range(count), in whole units. The first job's is never empty."""
        units = -(-count // unit)
        start, stop = (-(-units * n // self.total) * unit for n in (self.number - 1, self.number))
        return slice(start, stop)


EVERYTHING = Shard(1, 1)
