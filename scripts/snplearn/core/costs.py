"""The size of a study, and what work on it costs on two cores."""

from typing import NamedTuple


class Size(NamedTuple):
    samples: int
    variants: int


class Workload(NamedTuple):
    """One step's work on one SNP set."""

    size: Size
    splits: int = 1
    top: int = 50  # the variants that a method takes from its ranker

    @property
    def thousand_samples(self) -> float:
        return self.size.samples / 1e3

    @property
    def million_variants(self) -> float:
        return self.size.variants / 1e6

    @property
    def billion_calls(self) -> float:
        return self.size.samples * self.size.variants / 1e9

    @property
    def million_chosen_calls(self) -> float:
        return min(self.top, self.size.variants) * self.size.samples / 1e6


class Cost(NamedTuple):
    """Fitted to the benchmarks. It errs high, as it takes every variant to be common."""

    seconds: float
    megabytes: float = 0
    disk_megabytes: float = 0
    gpus: int = 0


def scratch_megabytes(billion_calls: float) -> float:
    """The disk that packed calls take while two splits run, if they are too many to hold."""
    return 2 * 250 * billion_calls * (billion_calls > 4)


def light_cost(work: Workload, _settings: object = None) -> Cost:
    chosen = work.million_chosen_calls
    return Cost(work.splits * (0.1 + chosen), 300 + 40 * chosen)


def heavy_cost(work: Workload, _settings: object = None) -> Cost:
    """The cost of a model that goes over a thousand variants or more, many times."""
    chosen = work.million_chosen_calls
    return Cost(work.splits * 0.5 * chosen, 10 * chosen, work.splits)


def one_pass_cost(work: Workload, _settings: object = None) -> Cost:
    """The cost of a model that reads every variant once per split."""
    return Cost(work.splits * (0.3 + 2 * work.billion_calls), 500 + 100 * work.million_variants)


def duration(seconds: float) -> str:
    if seconds < 90:
        return f"{seconds:.0f} s"
    return f"{seconds / 60:.0f} min" if seconds < 5400 else f"{seconds / 3600:,.1f} h"
