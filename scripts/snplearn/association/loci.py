"""Grouping variants into loci."""

import numpy as np
import pandas as pd

from snplearn.annotation.genes import LOCUS_REACH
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


def locus_names(variants: pd.DataFrame, leads: Indices) -> list[str]:
    """The APOE region is the locus APOE. Others are named for their lead's position."""
    chosen = variants.iloc[leads]
    names = chosen["chrom"] + ":" + chosen["pos"].astype("str")
    return names.mask(chosen["apoe_region"], "APOE").tolist()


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
