"""Grouping variants into loci."""

import numpy as np
import pandas as pd

from snplearn.arrays import Indices
from snplearn.biology.genes import LOCUS_REACH
from snplearn.genotypes import apoe
from snplearn.methods.view import NO_PARTNER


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


def with_loci(table: pd.DataFrame, variants: pd.DataFrame) -> pd.DataFrame:
    """Add `locus` and `partner_locus`, as their leads' places, to a table that runs best first.

    A pair is turned so that its loci are in genome order.
    """
    members = pd.unique(table[["place", "partner"]].to_numpy().ravel())
    members = members[members != NO_PARTNER]
    lead = pd.Series(np.r_[locus_leads(variants, members), NO_PARTNER], np.r_[members, NO_PARTNER])
    places = table[["place", "partner"]].to_numpy(copy=True)
    loci = lead[places.ravel()].to_numpy(copy=True).reshape(-1, 2)
    turn = (loci[:, 1] != NO_PARTNER) & (loci[:, 1] < loci[:, 0])
    places[turn], loci[turn] = places[turn, ::-1], loci[turn, ::-1]
    return table.assign(
        place=places[:, 0], partner=places[:, 1], locus=loci[:, 0], partner_locus=loci[:, 1]
    )


def first_clear_of(variants: pd.DataFrame) -> Indices:
    """For variants in genome order: the first later row that each may pair with.

    Pairs within 1 Mb, or within the APOE region, mimic interaction through LD.
    """
    chrom = pd.factorize(variants["chrom"])[0].astype(np.int64)
    along = (chrom << 32) + variants["pos"].to_numpy()
    clear = np.searchsorted(along, along + 2 * LOCUS_REACH, side="right")
    in_apoe = np.flatnonzero(apoe.in_region(variants))
    clear[in_apoe] = np.maximum(clear[in_apoe], in_apoe.max(initial=0) + 1)
    return clear


def best_per_locus(table: pd.DataFrame, variants: pd.DataFrame, each: int = 1) -> pd.DataFrame:
    """Thin a best-first table to `each` rows per locus or pair of loci."""
    thinned = with_loci(table, variants).groupby(["locus", "partner_locus"]).head(each)
    return thinned[table.columns]
