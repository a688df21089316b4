"""What the headers of genotype files say, read in moments and before any import."""

from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from snplearn.errors import InputError, examples
from snplearn.genotypes import plink
from snplearn.genotypes.builds import build_of_contigs
from snplearn.genotypes.files import companions, is_plink
from snplearn.genotypes.sites import standard_chromosome


def list_samples(paths: Sequence[Path], build: str) -> pd.DataFrame:
    """The first file's `sample` and `sex`, once every file proves to hold the same samples."""
    tables = [_samples_of(path, build) for path in paths]
    first = set(tables[0]["sample"])
    for path, table in zip(paths, tables, strict=True):
        if differing := sorted(first ^ set(table["sample"])):
            raise InputError(
                f"{paths[0]} and {path} differ in {len(differing):,} samples, such as "
                f"{examples(differing)}. Every genotype file must hold the same people; "
                "merge files of different people first."
            )
    return tables[0]


def _samples_of(path: Path, build: str) -> pd.DataFrame:
    if is_plink(path):
        return plink.read_samples(companions(path)[1])
    from snplearn.genotypes.vcf import read_header  # spares PLINK files numba's start-up

    header = read_header(path)
    lengths = {standard_chromosome(name, build): n for name, n in header.contig_lengths.items()}
    found = build_of_contigs(lengths)
    if build != "other" and found not in (None, build):
        raise InputError(
            f"{path} has the chromosome lengths of {found}, but build is {build}. "
            f"Set `build: {found}` in the config."
        )
    return pd.DataFrame({"sample": header.samples, "sex": "NA"})
