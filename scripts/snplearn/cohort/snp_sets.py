"""Which variants a SNP set may draw on."""

import re
from typing import Any

import numpy as np
import pandas as pd

from snplearn.arrays import Flags, Indices
from snplearn.errors import InputError
from snplearn.genotypes import apoe
from snplearn.genotypes.sites import standard_chromosome
from snplearn.sheets import read_text
from snplearn.workflow.words import REGION


def variant_pool(
    variants: pd.DataFrame,
    name: str,
    snp_set: dict[str, Any],
    build: str,
    known_loci: pd.DataFrame | None = None,
) -> Indices:
    """The places in `variants` that the set's `include` and `exclude` leave."""

    def matches(items: list[str]) -> Flags:
        found = np.zeros(len(variants), bool)
        for item in items:
            found |= _matches(variants, item, build, known_loci)
        return found

    allowed = ~matches(snp_set.get("exclude", []))
    if "include" in snp_set:
        allowed &= matches(snp_set["include"])
    if not allowed.any():
        raise InputError(
            f"snp_sets.{name} leaves none of the {len(variants):,} variants that passed QC. "
            "Check its include and exclude, and that `build` is right."
        )
    return np.flatnonzero(allowed)


def in_region(variants: pd.DataFrame, chrom: str, start: int, end: int) -> Flags:
    inside: Flags = ((variants["chrom"] == chrom) & variants["pos"].between(start, end)).to_numpy()
    return inside


def _matches(
    variants: pd.DataFrame, item: str, build: str, known_loci: pd.DataFrame | None
) -> Flags:
    if item == "apoe":
        return in_region(variants, *apoe.REGION)
    if item == "imputed":
        imputed: Flags = variants["imputed"].to_numpy()
        return imputed
    if item == "known_loci":
        assert known_loci is not None  # the plan gives it to every set that names it
        regions = known_loci[["chrom", "start", "end"]].itertuples(index=False)
        return np.any([in_region(variants, *region) for region in regions], axis=0)
    if region := REGION.fullmatch(item):
        start, end = (int(region[side].replace(",", "")) for side in ("start", "end"))
        return in_region(variants, standard_chromosome(region["chrom"], build), start, end)
    listed = {word.strip('"') for word in re.split(r"[\s,;]+", read_text(item))} - {"", "."}
    names = {_standard_name(word, build) for word in listed}
    found: Flags = (variants["variant"].isin(names) | variants["id"].isin(listed)).to_numpy()
    return found


def _standard_name(word: str, build: str) -> str:
    chrom, colon, rest = word.partition(":")
    return standard_chromosome(chrom, build) + colon + rest.upper()
