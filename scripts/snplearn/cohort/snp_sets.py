"""Which variants a SNP set may draw on."""

import re
from typing import Any

import numpy as np
import pandas as pd

from snplearn.arrays import Flags, Indices
from snplearn.errors import InputError
from snplearn.genotypes.sites import standard_chromosome
from snplearn.sheets import read_text
from snplearn.workflow.words import KEYWORDS, REGION


def variant_pool(variants: pd.DataFrame, name: str, snp_set: dict[str, Any], build: str) -> Indices:
    """The places in `variants` that the set's `include` and `exclude` leave."""

    def matches(items: list[str]) -> Flags:
        found = np.zeros(len(variants), bool)
        for item in items:
            found |= _matches(variants, item, build).to_numpy()
        return found

    allowed = ~matches(snp_set.get("exclude", []))
    if "include" in snp_set:
        allowed &= matches(snp_set["include"])
    if not allowed.any():
        raise InputError(
            f"snp_sets.{name} leaves none of the {len(variants):,} variants that passed QC. "
            "Check its include and exclude and that `build` is right, or list `snp_sets` without it."
        )
    return np.flatnonzero(allowed)


def _matches(variants: pd.DataFrame, item: str, build: str) -> "pd.Series[bool]":
    if item in KEYWORDS:
        column = variants[KEYWORDS[item]]
        return column if column.dtype == bool else column.notna()
    if region := REGION.fullmatch(item):
        start, end = (int(region[side].replace(",", "")) for side in ("start", "end"))
        on_chrom = variants["chrom"] == standard_chromosome(region["chrom"], build)
        return on_chrom & variants["pos"].between(start, end)
    listed = {word.strip('"') for word in re.split(r"[\s,;]+", read_text(item))} - {"", "."}
    names = {_standard_name(word, build) for word in listed}
    return variants["variant"].isin(names) | variants["id"].isin(listed)


def _standard_name(word: str, build: str) -> str:
    chrom, colon, rest = word.partition(":")
    return standard_chromosome(chrom, build) + colon + rest.upper()
