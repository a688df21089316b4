"""Which variants a SNP set may draw on."""

import re
from collections.abc import Callable
from itertools import compress

import numpy as np
import pandas as pd

from snplearn.annotation.settings import KEYWORDS, REGION, SnpFilter
from snplearn.core.arrays import Flags, Floats, Indices
from snplearn.core.errors import InputError, examples
from snplearn.core.files import read_text
from snplearn.core.tables import is_in
from snplearn.genotypes.sites import plain_names, standard_chromosome, standard_chromosomes

_COMMENT = re.compile(r"(?<!\S)#.*")


def snp_set_places(
    variants: pd.DataFrame,
    name: str,
    snp_set: SnpFilter,
    build: str,
    stored: Callable[[], pd.DataFrame],
) -> Indices:
    """The places in `variants` that the set's `include` and `exclude` leave.

    `stored` gives the variants before QC.
    """

    def matches(items: list[str]) -> Flags:
        found = np.zeros(len(variants), bool)
        for item in items:
            found |= (own := _matches(variants, item, build).to_numpy())
            # QC may have taken all that a list names.
            if item not in KEYWORDS and not own.any() and not _matches(stored(), item, build).any():
                raise InputError(
                    f"snp_sets.{name}: {item} matches none of the genotypes' variants, which are named like "
                    f"{examples(variants['variant'], 2)}. Check its names and its build, or remove it."
                )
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


def _matches(variants: pd.DataFrame, item: str, build: str) -> pd.Series[bool]:
    if item in KEYWORDS:
        column = variants[KEYWORDS[item]]
        return column if column.dtype == bool else column.notna()
    if REGION.fullmatch(item):
        return in_region(variants, item, build)
    text = _COMMENT.sub("", read_text(item))
    if (regions := _regions(item, text, build)) is not None:
        return _in_regions(variants, regions)
    text = re.sub(r"(?<=\d),(?=\d{3}(?![\d:]))", "", text)  # the thousands of a position
    listed = {word.strip('"') for word in re.split(r"[\s,;]+", text)} - {"", "."}
    names = plain_names(pd.Series([_standard_name(word, build) for word in listed], dtype="str"))
    found = pd.Series(
        is_in(plain_names(variants["variant"]), names) | is_in(variants["id"], list(listed)),
        variants.index,
    )
    for region in filter(REGION.fullmatch, listed):
        found |= in_region(variants, region, build)
    return found


def _regions(path: str, text: str, build: str) -> pd.DataFrame | None:
    """A BED file's, counted from 1; or None if the text is no such thing."""
    rows = [
        cells
        for line in text.split("\n")
        if (cells := line.replace(",", " ").split()) and cells[0] not in ("track", "browser")
    ]
    is_region = [len(cells) > 2 and (cells[1] + cells[2]).isdecimal() for cells in rows]
    # The first row may be a header.
    if not (all(is_region[1:]) and any(is_region)):
        return None
    table = pd.DataFrame(
        [cells[:3] for cells in compress(rows, is_region)],
        columns=["chrom", "start", "end"],
        dtype="str",
    )
    table = table.astype({"start": float, "end": float})
    if (table["end"] < table["start"]).any():
        raise InputError(
            f"{path} has a region that ends before it starts. Give chromosome, start and end."
        )
    return table.assign(chrom=standard_chromosomes(table["chrom"], build), start=table["start"] + 1)


def _in_regions(variants: pd.DataFrame, regions: pd.DataFrame) -> pd.Series[bool]:
    inside = pd.Series(False, variants.index)
    for chrom, own in regions.groupby("chrom"):
        pos = variants.loc[variants["chrom"] == chrom, "pos"]
        inside[pos.index] = np.sort(own["start"]).searchsorted(pos, "right") > np.sort(
            own["end"]
        ).searchsorted(pos)
    return inside


def _standard_name(word: str, build: str) -> str:
    chrom, colon, rest = word.partition(":")
    return standard_chromosome(chrom, build) + colon + rest.upper()


def in_region(variants: pd.DataFrame, region: str, build: str) -> pd.Series[bool]:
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
