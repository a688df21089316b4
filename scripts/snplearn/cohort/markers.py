"""The common autosomal variants on which kinship and ancestry are measured."""

import numpy as np
import pandas as pd

from snplearn.arrays import Flags, Indices
from snplearn.genotypes.coding import centred, mean_dosage
from snplearn.genotypes.matrix import Genotypes
from snplearn.genotypes.sites import is_autosomal
from snplearn.parallel import parallel, spans

MIN_MAF = 0.05
MOST_MARKERS = 32_768
MAX_R2 = 0.2
WINDOW = 256  # markers
PEOPLE_FOR_LD = 2000

FEWEST_INDEPENDENT = 200
SHORTEST_SPAN = 20_000_000


def choose_markers(genotypes: Genotypes, variants: pd.DataFrame, threads: int) -> pd.DataFrame:
    """Evenly spread markers: their store `row`, `frequency` and whether they are `independent`.

    A single region or a small panel tells nothing of kinship or ancestry, and gives none.
    """
    common = variants[is_autosomal(variants) & variants["frequency"].between(MIN_MAF, 1 - MIN_MAF)]
    markers = common.iloc[evenly(len(common), MOST_MARKERS)].reset_index(drop=True)
    panel = genotypes.take(markers["row"].to_numpy()).of(evenly(genotypes.people, PEOPLE_FOR_LD))
    chromosomes = list(markers.groupby("chrom", sort=False).indices.values())
    pruned = parallel(lambda rows: prune(panel.take(rows)), chromosomes, threads)
    markers["independent"] = np.concatenate([np.zeros(0, bool), *pruned])
    span = markers.groupby("chrom")["pos"].agg(np.ptp).sum()
    one_region = len(chromosomes) < 2 and span < SHORTEST_SPAN
    usable = markers["independent"].sum() >= FEWEST_INDEPENDENT and not one_region
    return markers[["row", "variant", "frequency", "independent"]].head(len(markers) * usable)


def evenly(count: int, most: int) -> Indices:
    """At most `most` evenly spaced places in range(count)."""
    return np.arange(min(count, most)) * count // max(min(count, most), 1)


def unit_rows(genotypes: Genotypes, variants: Indices | slice) -> np.ndarray:
    """Centred dosages scaled to length 1, so that their products are correlations."""
    dosages = genotypes.exact(variants)
    values = centred(dosages, mean_dosage(dosages))
    scaled: np.ndarray = values / np.maximum(np.linalg.norm(values, axis=1, keepdims=True), 1e-9)
    return scaled


def prune(genotypes: Genotypes) -> Flags:
    """Keep each variant unless it is in LD with one of the last few hundred that were kept."""
    # In a small cohort, chance alone passes MAX_R2.
    limit = max(MAX_R2, min(16 / genotypes.people, 0.8))
    kept = np.zeros(len(genotypes), bool)
    recent = np.zeros((0, genotypes.people), np.float32)
    for span in spans(len(genotypes), WINDOW):
        block = unit_rows(genotypes, span)
        free = ~((block @ recent.T) ** 2 > limit).any(axis=1)
        linked = (block @ block.T) ** 2 > limit
        for index in range(len(block)):
            if free[index]:
                free[index + 1 :] &= ~linked[index, index + 1 :]
        kept[span] = free
        recent = np.concatenate([recent, block[free]])[-WINDOW:]
    return kept
