"""One pass over the calls, which counts all that QC needs. Jobs can share it by variants."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
from numba import njit
from scipy.special import bdtrc

from snplearn.core.arrays import Array, Calls, Flags, save_array
from snplearn.genotypes.matrix import Genotypes
from snplearn.stats.bits import NO_CALL, GroupCounter

SMALLEST_COHORT = 20
COHORT_CALL_RATE_P = 1e-3


class CallCounts(NamedTuple):
    everyone: Array  # (variants, 3)
    females: Array
    worst_cohort: Array  # the lowest call rate among cohorts whose loss is beyond chance
    judging: Flags  # the variants that people are judged on
    missed: Array  # of those, by person

    @property
    def tried(self) -> int:
        return max(int(self.judging.sum()), 1)

    @classmethod
    def joined(cls, parts: Sequence[CallCounts]) -> CallCounts:
        everyone, females, worst, judging = (
            np.concatenate([part[field] for part in parts]) for field in range(4)
        )
        return cls(
            everyone, females, worst, judging, np.sum([part.missed for part in parts], axis=0)
        )

    def save(self, folder: Path) -> None:
        for name, values in self._asdict().items():
            save_array(str(folder / f"{name}.npy"), values)

    @classmethod
    def load(cls, folders: Sequence[str]) -> CallCounts | None:
        """From the jobs that had something to count."""
        saved = [Path(folder) for folder in folders if any(Path(folder).glob("*.npy"))]
        parts = [
            cls(*(np.load(folder / f"{name}.npy") for name in cls._fields)) for folder in saved
        ]
        return cls.joined(parts) if parts else None


def count_calls(
    genotypes: Genotypes, samples: pd.DataFrame, usable: Flags, floor: float, threads: int
) -> CallCounts:
    """People are judged on the `usable` variants that are called in at least the share `floor`."""
    sizes = samples["cohort"].value_counts()
    cohorts = sizes.index[sizes >= SMALLEST_COHORT] if len(sizes) > 1 else []
    groups = [samples["sample"].notna(), samples["sex"] == "female"]
    groups += [samples["cohort"] == cohort for cohort in cohorts]
    counter = GroupCounter(np.array(groups, dtype=bool))

    def count(span: slice) -> CallCounts:
        calls = genotypes.calls(span)
        counts = counter.count(calls)
        lost = counts[:, NO_CALL]
        used = usable[span] & (lost[:, 0] <= (1 - floor) * len(samples))
        worst = _worst_cohort(lost[:, 2:], counter.sizes[2:], lost[:, 0] / len(samples))
        return CallCounts(
            counts[..., 0].copy(),
            counts[..., 1].copy(),
            worst,
            used,
            _missing_per_person(calls, used),
        )

    parts, missed = [], np.zeros(len(samples), np.int64)
    for part in genotypes.scan(count, threads, "call rates"):
        missed += part.missed
        parts.append(part._replace(missed=missed[:0]))
    return CallCounts.joined(parts)._replace(missed=missed)


def _worst_cohort(lost: Array, sizes: Array, overall_loss: Array) -> Array:
    rates = (sizes - lost) / sizes
    variant, cohort = np.nonzero(lost > np.maximum(2 * overall_loss[:, None] * sizes, 1))
    chance = bdtrc(lost[variant, cohort] - 1, sizes[cohort], overall_loss[variant])
    real = chance < COHORT_CALL_RATE_P
    worst = np.ones(len(lost))
    np.minimum.at(worst, variant[real], rates[variant[real], cohort[real]])
    return worst


@njit(cache=True, nogil=True)
def _missing_per_person(calls: Calls, used: Flags) -> Array:
    missing = np.zeros(calls.shape[1], np.int32)
    for row in np.flatnonzero(used):
        for person in range(calls.shape[1]):
            missing[person] += calls[row, person] < 0
    return missing
