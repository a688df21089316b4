"""Which variants a SNP set may draw on."""

import re

import numpy as np
import pandas as pd

from snplearn.annotation.settings import KEYWORDS, REGION, SnpFilter
from snplearn.core.arrays import Flags, Floats, Indices
from snplearn.core.errors import InputError
from snplearn.core.sheets import read_text
from snplearn.genotypes.sites import standard_chromosome

_COMMENT = re.compile(r"(?<!\S)#.*")


def snp_set_places(variants: pd.DataFrame, name: str, snp_set: SnpFilter, build: str) -> Indices:
    """The places in `variants` that the set's `include` and `exclude` leave."""

    def matches(items: list[str]) -> Flags:
        found = np.zeros(len(variants), bool)
        for item in items:
            found |= _matches(variants, item, build).to_numpy()
        return found

    allowed = ~matches(snp_set.exclude or [])
    if snp_set.include is not None:
        allowed &= matches(snp_set.include)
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
    if REGION.fullmatch(item):
        return in_region(variants, item, build)
    listed = {
        word.strip('"') for word in re.split(r"[\s,;]+", _COMMENT.sub("", read_text(item)))
    } - {"", "."}
    names = {_standard_name(word, build) for word in listed}
    return variants["variant"].isin(names) | variants["id"].isin(listed)


def _standard_name(word: str, build: str) -> str:
    chrom, colon, rest = word.partition(":")
    return standard_chromosome(chrom, build) + colon + rest.upper()


def in_region(variants: pd.DataFrame, region: str, build: str) -> "pd.Series[bool]":
    """`region` is chrom:start-end."""
    chrom, _, span = region.partition(":")
    start, end = map(int, span.replace(",", "").split("-"))
    return (variants["chrom"] == standard_chromosome(chrom, build)) & variants["pos"].between(
        start, end
    )


def require_common(frequency: Floats, snp_set: str, floors: dict[str, float]) -> None:
    """`floors` has the `min_maf` of each method that cannot do without common variants."""
    commonest = np.minimum(frequency, 1 - frequency).max()
    if unmet := [
        f"{method}.min_maf is {floor}" for method, floor in floors.items() if commonest < floor
    ]:
        raise InputError(
            f"The commonest variant of the SNP set {snp_set} has a minor allele frequency of "
            f"{commonest:.2g}, but {' and '.join(unmet)}. Lower that, or leave out the methods that need it."
        )
