"""The common autosomal variants on which kinship and ancestry are measured."""

import numpy as np
import pandas as pd

from snplearn.core.arrays import evenly
from snplearn.core.parallel import parallel
from snplearn.genotypes.linkage import prune
from snplearn.genotypes.matrix import Genotypes
from snplearn.genotypes.sites import is_autosomal

MIN_MAF = 0.05
MOST_MARKERS = 32_768
MAX_R2 = 0.2
PEOPLE_FOR_LD = 2000

FEWEST_INDEPENDENT = 200
SHORTEST_SPAN = 20_000_000


def choose_markers(genotypes: Genotypes, variants: pd.DataFrame, threads: int) -> pd.DataFrame:
    """Evenly spread markers: their store `row`, `frequency` and whether they are `independent`.

    A single region or a small panel tells nothing of kinship or ancestry, and gives none.
    """
    common = variants[is_autosomal(variants) & variants["frequency"].between(MIN_MAF, 1 - MIN_MAF)]
    markers = common.iloc[evenly(len(common), MOST_MARKERS)].reset_index(drop=True)
    panel = genotypes.take(markers["row"].to_numpy()).for_people(
        evenly(genotypes.sample_count, PEOPLE_FOR_LD)
    )
    chromosomes = list(markers.groupby("chrom", sort=False).indices.values())
    pruned = parallel(lambda rows: prune(panel.take(rows), MAX_R2), chromosomes, threads)
    markers["independent"] = np.concatenate([np.zeros(0, bool), *pruned])
    usable = markers["independent"].sum() >= FEWEST_INDEPENDENT and not is_one_region(markers)
    return markers[["row", "variant", "chrom", "frequency", "independent"]].head(
        len(markers) * usable
    )


def is_one_region(variants: pd.DataFrame) -> bool:
    return (
        variants["chrom"].nunique() < 2
        and not variants["pos"].max() - variants["pos"].min() >= SHORTEST_SPAN
    )
