"""How far outside z-scores are at odds with the study's LD: in general, and one by one."""

import numpy as np

from snplearn.association.mixture_regression import GENOME_WIDE_CHI2
from snplearn.core.arrays import Flags, Floats, Indices
from snplearn.outside.ld_blocks import LdBlocks

SHARES, USUAL_SHARE = np.geomspace(0.01, 0.5, 18), 0.03
ENOUGH_VARIANTS = 20_000
SURPRISING_CHI2 = 20
MARGIN = 4  # over the surprise that a variant would give as its locus's cause


def mismatch(ld: LdBlocks, z: Floats, threads: int) -> float:
    """The shrinkage of the LD under which the z-scores of quiet blocks are likeliest (Zou et al. 2022)."""

    def deviance(rows: Indices, r: Floats) -> Floats:
        sizes, vectors = np.linalg.eigh(r)
        variances = sizes.clip(0) + SHARES[:, None, None] * (1 - sizes.clip(0))
        total: Floats = (np.log(variances) + np.vecmat(z[rows], vectors) ** 2 / variances).sum(
            axis=(1, 2)
        )
        return total

    quiet = ld.peaks(z) < GENOME_WIDE_CHI2
    quiet &= np.cumsum(quiet * np.diff(ld.starts)) <= ENOUGH_VARIANTS
    prior = np.log(SHARES / USUAL_SHARE) ** 2
    return float(SHARES[np.argmin(sum(ld.map(deviance, threads, quiet), prior))])


def discordant(ld: LdBlocks, z: Floats, threads: int) -> Flags:
    """Those that their neighbours contradict. In each block, the most surprising goes first."""
    dropped = np.zeros(len(z), bool)

    def judge(rows: Indices, r: Floats) -> None:
        precision = np.linalg.inv(r)
        while len(rows):
            diagonal = precision.diagonal(0, 1, 2).clip(1)
            surprise = np.matvec(precision, z[rows]) ** 2 / diagonal
            surprise *= surprise > SURPRISING_CHI2 + MARGIN * z[rows] ** 2 / diagonal
            live = surprise.any(axis=1)
            rows, precision, worst = rows[live], precision[live], surprise[live].argmax(axis=1)
            each = np.arange(len(rows))
            dropped[rows[each, worst]], row = True, precision[each, worst]
            precision -= row[:, :, None] * row[:, None] / row[each, worst, None, None]

    ld.map(judge, threads)
    return dropped
