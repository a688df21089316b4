"""Who is haploid, where a VCF gives DS and nothing else."""

from dataclasses import replace

import numpy as np

from snplearn.core.arrays import Array, Indices
from snplearn.core.parallel import spans
from snplearn.genotypes.builds import BUILDS
from snplearn.genotypes.formats.source import Source
from snplearn.genotypes.matrix import BLOCK_CALLS
from snplearn.genotypes.sites import NOT_AUTOSOMES, standard_chromosomes
from snplearn.stats.coding import mean_dosage

ONE_COPY = 1.002
FEWEST_EXPECTED = 10  # homozygous calls, so that a diploid person cannot lack them by chance


def with_haploids_doubled(source: Source, build: str) -> Source:
    """On X, Y and MT, a person whose dosages never pass 1 has them counted twice, as a haploid call is."""
    sites = source.sites
    if "has_ploidy" not in sites or sites["has_ploidy"].all():
        return source
    chrom = standard_chromosomes(sites["chrom"], build).where(~sites["has_ploidy"])
    chrom[
        (chrom == "X")
        & ~sites["pos"].between(*BUILDS.get(build, {}).get("x_outside_par", (0, np.inf)))
    ] = None
    factors = np.ones((len(NOT_AUTOSOMES) + 1, len(source.samples)), np.float32)
    kinds = np.zeros(len(sites), int)
    for kind, name in enumerate(NOT_AUTOSOMES, 1):
        rows, highest, expected = np.flatnonzero(chrom == name), np.zeros(len(source.samples)), 0.0
        for span in spans(len(rows), BLOCK_CALLS // len(highest)):
            values = source.read(rows[span])
            highest = np.maximum(highest, values.max(axis=0))
            expected += np.square(mean_dosage(values) / 2).sum()
        kinds[rows] = kind
        if expected >= FEWEST_EXPECTED if name == "X" else highest.max() <= ONE_COPY:
            factors[kind, highest <= ONE_COPY] = 2

    def read(rows: Indices) -> Array:
        values = source.read(rows)
        return np.where(values > 0, np.minimum(values * factors[kinds[rows]], 2), values)

    return replace(source, read=read, copy=None) if kinds.any() else source
