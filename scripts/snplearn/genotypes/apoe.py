"""APOE genotypes from their two defining variants."""

import numpy as np
import pandas as pd

from snplearn.core.arrays import Flags, Floats
from snplearn.core.errors import InputError
from snplearn.genotypes.builds import BUILDS, KNOWN_BUILDS, how_to_agree

REGION = ("19", 44_400_000, 46_500_000)  # in both builds

# By copies of the e4 marker (rs429358 C) and the e2 marker (rs7412 T). Without phase, one of
# each is read as e2/e4, since e1 is very rare.
GENOTYPES = {
    "e2/e2": (0, 2),
    "e2/e3": (0, 1),
    "e3/e3": (0, 0),
    "e2/e4": (1, 1),
    "e3/e4": (1, 0),
    "e4/e4": (2, 0),
    "e1/e2": (1, 2),
    "e1/e4": (2, 1),
    "e1/e1": (2, 2),
}
COMMON_GENOTYPES = list(GENOTYPES)[:6]

# Each marker's allele, then the other one, on both strands.
_ALLELES = {"rs429358": ("CT", "GA"), "rs7412": ("TC", "AG")}
MARKERS = list(_ALLELES)


def find_markers(variants: pd.DataFrame, build: str) -> pd.DataFrame:
    """The rows that are APOE markers, with their `marker` name and if `alt_is_marker`."""
    positions = KNOWN_BUILDS.get(build, {}).get("apoe", {})
    near = variants[variants["pos"].isin(positions.values()) & (variants["chrom"] == REGION[0])]
    found = near.assign(marker=near["pos"].map({pos: name for name, pos in positions.items()}))
    rows = list(zip(found["marker"], found["ref"], found["alt"], strict=True))
    direct = np.array([alt + ref in _ALLELES[marker] for marker, ref, alt in rows], dtype=bool)
    swapped = np.array([ref + alt in _ALLELES[marker] for marker, ref, alt in rows], dtype=bool)
    return found.assign(alt_is_marker=direct)[direct | swapped].drop_duplicates("marker")


def build_by_markers(variants: pd.DataFrame) -> str | None:
    """The build at whose positions both markers lie."""
    return next(
        (build for build in KNOWN_BUILDS if len(find_markers(variants, build)) == len(MARKERS)),
        None,
    )


def marker_sites(build: str) -> pd.DataFrame:
    """The markers as the reference genome has them, in the form of `find_markers`."""
    return pd.DataFrame(
        {
            "chrom": REGION[0],
            "pos": pos,
            "ref": ref,
            "alt": alt,
            "marker": marker,
            "alt_is_marker": True,
        }
        for marker, pos in BUILDS[build]["apoe"].items()
        for alt, ref in [tuple(_ALLELES[marker][0])]
    )


def mark(variants: pd.DataFrame, build: str) -> pd.DataFrame:
    """Add the columns that `markers_in` and `in_region` read."""
    chrom, start, end = REGION
    inside = (variants["chrom"] == chrom) & variants["pos"].between(start, end) & (build in BUILDS)
    markers = find_markers(variants, build)
    return variants.assign(
        apoe_region=inside,
        marker=markers["marker"].astype("str"),
        alt_is_marker=variants.index.isin(markers.index[markers["alt_is_marker"]]),
    )


def markers_in(variants: pd.DataFrame) -> pd.DataFrame:
    return variants[variants["marker"].notna()]


def in_region(variants: pd.DataFrame) -> Flags:
    inside: Flags = variants["apoe_region"].to_numpy()
    return inside


def marker_copies(markers: pd.DataFrame, dosages: Floats) -> Floats:
    """(2, people) copies of the e4 and e2 markers, given the dosages of `markers`' rows."""
    copies = np.full((2, dosages.shape[1]), np.nan)
    for name, direct, values in zip(
        markers["marker"], markers["alt_is_marker"], np.rint(dosages), strict=True
    ):
        copies[MARKERS.index(name)] = values if direct else 2 - values
    return copies


def name_genotypes(copies: Floats) -> list[str | None]:
    """Each person's genotype, or None where either marker has no call."""
    names = {counts: name for name, counts in GENOTYPES.items()}
    return [names.get((e4, e2)) for e4, e2 in copies.T.tolist()]


def parse_genotypes(cells: pd.Series[str]) -> pd.Series[str]:
    """Read e3/e4, E4E3, 3/4, 34 and the like. Anything else is missing."""
    allele = r"(?:apoe)?[ -]?[e\u03b5\u025b]?([1-4])"
    digits = cells.str.lower().str.extract(rf"^{allele}[ /|,;_-]*{allele}$")
    first, second = digits[0], digits[1]
    names = "e" + first.where(first <= second, second) + "/e" + second.where(first <= second, first)
    return names.replace("e1/e3", "e2/e4").where(first.notna())


def allele_count(genotypes: pd.Series[str], allele: str) -> pd.Series[float]:
    """Copies of an allele such as e4, or NaN where the genotype is unknown."""
    return genotypes.map({name: name.count(allele) for name in GENOTYPES}).astype(float)


def checked_markers(variants: pd.DataFrame, build: str) -> pd.DataFrame:
    """`find_markers`, unless they show the build to be wrong."""
    markers = find_markers(variants, build)
    if markers.empty and build in BUILDS and (other := build_by_markers(variants)):
        raise InputError(
            f"The two APOE variants lie at their {other} positions, but build is {build}. "
            + how_to_agree(other, build)
        )
    return markers
