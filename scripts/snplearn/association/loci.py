"""Grouping variants into loci."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from snplearn.annotation.genes import LOCUS_REACH
from snplearn.association.units import Unit
from snplearn.core.arrays import Indices
from snplearn.genotypes import apoe


def locus_leads(variants: pd.DataFrame, best_first: Indices) -> Indices:
    """For each of these places, its locus's lead: the best unassigned one takes its neighbours."""
    chosen = variants.iloc[best_first]
    chrom, pos = pd.factorize(chosen["chrom"])[0], chosen["pos"].to_numpy()
    in_apoe = apoe.in_region(chosen)
    leads = np.full(len(chosen), -1)
    for index in range(len(chosen)):
        if leads[index] < 0:
            near = (chrom == chrom[index]) & (np.abs(pos - pos[index]) <= LOCUS_REACH) & ~in_apoe
            leads[(in_apoe if in_apoe[index] else near) & (leads < 0)] = best_first[index]
    return leads


def with_loci(units: Sequence[Unit], variants: pd.DataFrame) -> tuple[list[Unit], list[Unit]]:
    """Given units from the best down: each one, and its locus as the unit of its members' leads.

    The members of both are put in the genome order of those leads.
    """
    members = pd.unique(np.array([place for unit in units for place in unit.places], np.int64))
    lead = dict(zip(members.tolist(), locus_leads(variants, members).tolist(), strict=True))
    turned = [Unit(tuple(sorted(unit.places, key=lead.__getitem__))) for unit in units]
    return turned, [Unit(tuple(map(lead.__getitem__, unit.places))) for unit in turned]


def first_clear_of(variants: pd.DataFrame) -> Indices:
    """The first later variant that each may pair with. `variants` are in genome order.

    Pairs within 1 Mb, or within the APOE region, mimic interaction through LD.
    """
    chrom = pd.factorize(variants["chrom"])[0].astype(np.int64)
    along = (chrom << 32) + variants["pos"].to_numpy()
    clear = np.searchsorted(along, along + 2 * LOCUS_REACH, side="right")
    in_apoe = np.flatnonzero(apoe.in_region(variants))
    clear[in_apoe] = np.maximum(clear[in_apoe], in_apoe.max(initial=0) + 1)
    return clear


def best_per_locus(members: Indices, variants: pd.DataFrame, each: int = 1) -> Indices:
    """The rows of the first `each` units per locus, of (units, members) places that run best first."""
    distinct = pd.unique(members.ravel())
    leads = locus_leads(variants, distinct)[pd.Index(distinct).get_indexer(members.ravel())]
    loci = pd.DataFrame(np.sort(leads.reshape(members.shape), axis=1))
    return np.flatnonzero(loci.groupby(list(loci)).cumcount() < each)
