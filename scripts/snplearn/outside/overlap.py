"""Whether the study's own people are in the outside GWAS: the noise in their z-scores then correlates."""

import math
from typing import NamedTuple

import numpy as np

from snplearn.core.arrays import Flags, Floats, Indices
from snplearn.outside.ld_blocks import LdBlocks

ALARM_Z = 2.3  # p = 0.01
# Of the signal's slope: what an imperfect prior leaves in the noise's. Poor LD adds more.
MISFIT = 0.02
STRONG_CHI2 = 100  # such a locus says more of how the two traits differ than of the noise
DAMPING = 0.1  # of the contrasts between variants in tight LD, which imputation blurs
FEWEST_BLOCKS = 20


class Overlap(NamedTuple):
    """The correlation is the shared people over the geometric mean of the studies' sizes."""

    correlation: float
    error: float
    direction: float  # in which the outside signal predicts this trait

    @property
    def is_found(self) -> bool:
        return self.direction * self.correlation > ALARM_Z * self.error

    def removed(self, outside: Floats, own: Floats) -> Floats:
        """The outside z-scores, without the noise that they share with the study's own."""
        rest: Floats = (outside - self.correlation * own) / np.sqrt(1 - self.correlation**2)
        return rest


def estimate_overlap(
    ld: LdBlocks,
    mismatch: float,
    outside: Floats,
    fitted: Floats,
    own: Floats,
    used: Flags,
    threads: int,
) -> Overlap:
    """Regress the study's z-scores on the outside ones' `fitted` signal, and on their noise.

    With no shared people, only the signal predicts them.
    """
    strong = ld.peaks(outside) > STRONG_CHI2
    used = used & ~strong[ld.block]
    columns = np.column_stack([fitted, outside - fitted, own]) * used[:, None]

    def products(rows: Indices, r: Floats) -> Floats:
        """Each block's, with its LD taken out."""
        r = r * used[rows][:, None] * used[rows][..., None] + DAMPING * np.eye(rows.shape[1])
        sums: Floats = columns[rows].mT @ np.linalg.solve(r, columns[rows])
        return sums

    sums = np.concatenate(ld.map(products, threads))
    information, score = sums[:, :2, :2], sums[:, :2, 2]
    if np.count_nonzero(information[:, 1, 1]) < FEWEST_BLOCKS:
        return Overlap(0.0, np.inf, 1.0)
    inverse = np.linalg.inv(information.sum(axis=0) + 1e-6 * np.eye(2))
    slopes = inverse @ score.sum(axis=0)
    signal_error, error = np.linalg.norm((score - information @ slopes) @ inverse, axis=0)
    signal, noise = slopes.tolist()
    # LD that differs makes the outside noise look larger here, which would flatten the slope.
    stretch = max(sums[:, 1, :2].sum() / max(sums[:, 2, 2].sum(), 1e-9), 1)
    is_clear = abs(signal) > ALARM_Z * signal_error
    return Overlap(
        stretch * noise,
        stretch * math.hypot(error, (MISFIT + mismatch / 5) * signal * is_clear),
        math.copysign(1, signal if is_clear else noise),
    )
