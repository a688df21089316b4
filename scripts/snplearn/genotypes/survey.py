"""What the headers of genotype files say, read in moments and before any import."""

from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from snplearn.core.errors import InputError, examples
from snplearn.genotypes.apoe import build_by_markers
from snplearn.genotypes.builds import build_of_contigs
from snplearn.genotypes.files import companions, is_plink
from snplearn.genotypes.formats import plink
from snplearn.genotypes.sites import contig_lengths, standardise


def list_samples(paths: Sequence[Path], build: str) -> pd.DataFrame:
    """The first file's `sample` and `sex`, once every file proves to hold the same samples."""
    for path in paths:
        if build != "other" and (found := declared_build(path)) not in (None, build):
            raise InputError(
                f"{path} has the chromosome lengths of {found}, but build is {build}. "
                f"Set `build: {found}` in the config."
            )
    tables = [_header_of(path)[0] for path in paths]
    first = set(tables[0]["sample"])
    for path, table in zip(paths, tables, strict=True):
        if differing := sorted(first ^ set(table["sample"])):
            raise InputError(
                f"{paths[0]} and {path} differ in {len(differing):,} samples, such as "
                f"{examples(differing)}. Every genotype file must hold the same people; "
                "merge files of different people first."
            )
    return tables[0]


def declared_build(path: Path) -> str | None:
    return build_of_contigs(contig_lengths(_header_of(path)[1], "human"))


def evident_build(path: Path) -> str | None:
    """By the chromosome lengths or, in a PLINK file, by where the APOE variants lie."""
    if (found := declared_build(path)) or not is_plink(path):
        return found
    return build_by_markers(standardise(plink.read_records(companions(path)[0]), "human"))


def _header_of(path: Path) -> tuple[pd.DataFrame, str]:
    """The samples and the ## lines."""
    if is_plink(path):
        return plink.read_samples(companions(path)[1]), plink.meta_lines(path)
    from snplearn.genotypes.formats.vcf import read_header

    header = read_header(path)
    return pd.DataFrame({"sample": header.samples, "sex": "NA", "family": "0"}), header.meta
