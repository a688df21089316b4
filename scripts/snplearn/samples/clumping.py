"""LD clumping: of variants in strong LD, keep the one with the best outside p-value."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from snplearn.annotation.summary_statistics import match_statistics
from snplearn.core.arrays import Array, Flags, Indices, evenly
from snplearn.core.parallel import parallel, spans
from snplearn.genotypes.lifting import Chain
from snplearn.genotypes.linkage import unit_rows
from snplearn.genotypes.matrix import Genotypes
from snplearn.samples.settings import ClumpSettings
from snplearn.stats.graphs import greedy_independent

PEOPLE_FOR_LD = 5000
BLOCK = 512


def clump(
    genotypes: Genotypes,
    variants: pd.DataFrame,
    settings: ClumpSettings,
    build: str,
    threads: int,
    chains: Sequence[Chain] = (),
) -> Flags:
    """Flag the variants to keep. They are in genome order, with their `row` in `genotypes`.

    Those with no outside p-value come last, the commoner first. The APOE variants always stay.
    """
    evidence = np.zeros(len(variants))
    if settings.p_values:
        outside = match_statistics(Path(settings.p_values), variants, build, chains)
        evidence = outside["neg_log10_p"].fillna(-1)
    protected = variants["marker"].notna().to_numpy()
    priority = np.lexsort((np.abs(variants["frequency"] - 0.5), -evidence, ~protected)).argsort()
    panel = genotypes.take(variants["row"].to_numpy()).for_people(
        evenly(genotypes.sample_count, PEOPLE_FOR_LD)
    )

    def one_chromosome(rows: Indices) -> Flags:
        first, second = _linked(panel.take(rows), variants["pos"].to_numpy()[rows], settings)
        return greedy_independent(len(rows), first, second, priority[rows])

    chromosomes = variants.groupby("chrom", sort=False).indices.values()
    kept: Flags = (
        np.concatenate(list(parallel(one_chromosome, chromosomes, threads, "clumping"))) | protected
    )
    return kept


def _linked(genotypes: Genotypes, pos: Indices, settings: ClumpSettings) -> Indices:
    """(2, pairs) within the distance and above the r2."""
    pairs = []
    recent: list[tuple[slice, Array]] = []
    for span in spans(len(pos), BLOCK):
        block = unit_rows(genotypes, span)
        recent = [
            (s, b) for s, b in recent if pos[span.start] - pos[s.stop - 1] <= settings.distance
        ]
        recent.append((span, block))
        for earlier, other in recent:
            first, second = np.nonzero((other @ block.T) ** 2 > settings.r2)
            pairs.append(np.array([first + earlier.start, second + span.start]))
    found = np.concatenate(pairs, axis=1)
    near: Indices = found[
        :, (found[0] < found[1]) & (pos[found[1]] - pos[found[0]] <= settings.distance)
    ]
    return near
