"""What the headers of genotype files say, read in moments and before any import."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from snplearn.core.errors import InputError
from snplearn.core.tables import is_in
from snplearn.genotypes.apoe import REGION, build_by_markers
from snplearn.genotypes.builds import build_of_contigs, how_to_agree
from snplearn.genotypes.files import companions, is_bgen, is_plink
from snplearn.genotypes.formats import plink
from snplearn.genotypes.formats.source import Source, no_samples
from snplearn.genotypes.lifting import Chain, chain_from
from snplearn.genotypes.sites import (
    NOT_AUTOSOMES,
    contig_lengths,
    plain_sites,
    standard_chromosome,
    standard_chromosomes,
)


class Start(NamedTuple):
    samples: pd.DataFrame  # sample, sex and family
    meta: str  # the ## lines
    first_chrom: str | None


def list_samples(paths: Sequence[Path], build: str) -> pd.DataFrame:
    """Everyone in any file: sample, sex, family, and a file that they are `absent_from`.

    A file of X, Y or MT may lack people, as a chrY file of males does. So may one with no variants.
    """
    starts = list(map(_start_of, paths))
    everyone = pd.concat([no_samples(), *(each.samples for each in starts)]).drop_duplicates(
        "sample", ignore_index=True
    )
    if everyone.empty:
        raise InputError(f"{paths[0]} lists no samples. Use a file with genotypes, not sites only.")
    everyone["absent_from"] = pd.Series(dtype="str")
    for path, (samples, _, chrom) in zip(paths, starts, strict=True):
        if (
            len(samples) < len(everyone)
            and chrom
            and standard_chromosome(chrom, build) not in NOT_AUTOSOMES
        ):
            everyone.loc[~is_in(everyone["sample"], samples["sample"]), "absent_from"] = str(path)
    return everyone


def require_build(paths: Sequence[Path], build: str, chains: Sequence[Chain] = ()) -> None:
    for path in paths if build != "other" else ():
        if (found := declared_build(path)) and found != build and not chain_from(chains, found):
            raise InputError(
                f"{path} has the chromosome lengths of {found}, but build is {build}. "
                + how_to_agree(found, build)
            )


def declared_build(path: Path) -> str | None:
    return build_of_contigs(contig_lengths(_start_of(path).meta, "human"))


def shown_build(source: Source) -> str | None:
    """By the chromosome lengths, or else by where the APOE variants lie."""
    return build_of_contigs(contig_lengths(source.meta, "human")) or _build_of_sites(source.sites)


def evident_build(path: Path) -> str | None:
    """As `shown_build`, as far as that needs no genotypes."""
    if (found := declared_build(path)) or not is_plink(path):
        return found
    return _build_of_sites(plink.read_records(companions(path)[0]))


def _build_of_sites(sites: pd.DataFrame) -> str | None:
    near = sites[standard_chromosomes(sites["chrom"], "human") == REGION[0]]
    return build_by_markers(plain_sites(near, "human"))


def _start_of(path: Path) -> Start:
    if is_plink(path):
        return Start(plink.read_samples(companions(path)[1]), *plink.read_start(path))
    # Each of these takes a moment to import.
    if is_bgen(path):
        from snplearn.genotypes.formats import bgen

        found = bgen.read_header(path)
        return Start(found.samples, "", found.first_chrom)
    from snplearn.genotypes.formats import vcf

    header = vcf.read_header(path)
    samples = pd.DataFrame({"sample": header.samples, "sex": "NA", "family": "0"}, dtype="str")
    return Start(samples, header.meta, header.first_chrom)
