"""Genes from a GTF file, and the published loci among them."""

import logging
from pathlib import Path

import numpy as np
import pandas as pd

from snplearn.core.arrays import Indices
from snplearn.core.errors import InputError, examples
from snplearn.core.files import open_bytes, read_text
from snplearn.core.paths import RESOURCES
from snplearn.genotypes.apoe import MARKERS
from snplearn.genotypes.builds import KNOWN_BUILDS
from snplearn.genotypes.sites import standard_chromosomes

log = logging.getLogger(__name__)

LOCUS_REACH = 500_000
_GTF_COLUMNS = {0: "chrom", 2: "feature", 3: "start", 4: "end", 6: "strand", 8: "attributes"}


def read_genes(path: Path, build: str) -> pd.DataFrame:
    """gene, id, chrom, start, end and strand: of protein-coding genes, where the file tells them."""
    rows = _read_gtf(path)
    if (rows["feature"] == "gene").any():
        rows = rows[rows["feature"] == "gene"]

    def attribute(name: str) -> pd.Series[str]:
        return rows["attributes"].str.extract(rf'\b{name} "([^"]+)"', expand=False)

    rows = rows.assign(
        key=attribute("gene_id"), coding=attribute("gene_(?:bio)?type") == "protein_coding"
    )
    rows["gene"] = attribute("gene(?:_name)?").fillna(rows["key"])
    rows = rows[rows["coding"] | ~rows["coding"].any()].dropna(subset="key")
    if rows.empty:
        raise InputError(
            f"annotation.genes: {path} has no gene or transcript with a gene_id. Is it a GTF?"
        )
    rows["chrom"] = standard_chromosomes(rows["chrom"], build)
    spans = rows.groupby(["key", "gene", "chrom", "strand"]).agg({"start": "min", "end": "max"})
    genes = spans.reset_index().sort_values(["chrom", "start", "gene"], ignore_index=True)
    _require_build(path, genes, build)
    genes["id"] = unversioned(genes["key"])
    return genes[["gene", "id", "chrom", "start", "end", "strand"]]


def unversioned(ids: pd.Series[str]) -> pd.Series[str]:
    return ids.str.replace(r"\.\d+$", "", regex=True)


def _read_gtf(path: Path) -> pd.DataFrame:
    try:
        with open_bytes(path) as file:
            chunks = pd.read_csv(
                file,
                sep="\t",
                names=range(9),
                header=None,
                usecols=list(_GTF_COLUMNS),
                dtype=str,
                quoting=3,
                chunksize=200_000,
            )
            rows = pd.concat(chunk[chunk[2].isin(["gene", "transcript"])] for chunk in chunks)
        return rows.rename(columns=_GTF_COLUMNS).astype({"start": int, "end": int})
    except ValueError as error:
        raise InputError(f"annotation.genes: {path} is not a nine-column GTF ({error}).") from error


def _require_build(path: Path, genes: pd.DataFrame, build: str) -> None:
    apoe = genes[genes["gene"] == "APOE"]
    for other, facts in KNOWN_BUILDS.items():
        marker = facts["apoe"][MARKERS[0]]
        if (
            build not in (other, "other")
            and ((apoe["start"] <= marker) & (marker <= apoe["end"])).any()
        ):
            raise InputError(
                f"annotation.genes: {path} is for {other}, but build is {build}. Use that build's GTF."
            )


def read_known_genes(genes: pd.DataFrame, own_list: str | None = None) -> pd.DataFrame:
    """The rows of `genes` that a file of symbols lists: the user's, or else the published loci."""
    path = own_list or RESOURCES / "known_loci.txt"
    lines = (line.partition("#")[0] for line in read_text(path).split("\n"))
    symbols = {word.strip('"').upper() for line in lines for word in line.replace(",", " ").split()}
    known = genes[genes["gene"].str.upper().isin(symbols)]
    absent = sorted(symbols - set(known["gene"].str.upper()))
    if known.empty and own_list:
        raise InputError(
            f"None of the genes in {path}, such as {examples(absent)}, is in annotation.genes. "
            "Set annotation.known_loci to a file of gene symbols, one per line."
        )
    if absent and own_list:
        log.warning(
            f"{len(absent):,} genes in {path} are not in annotation.genes: {examples(absent)}"
        )
    return known


def nearest_genes(variants: pd.DataFrame, genes: pd.DataFrame) -> tuple[Indices, Indices]:
    """For each variant, the row of the gene that holds it or else is nearest, and the distance.

    The row is -1 on a chromosome with no genes. Of nested genes, the innermost wins.
    """
    found, distance = np.full(len(variants), -1), np.full(len(variants), np.iinfo(np.int64).max)
    on_chromosome = genes.groupby("chrom").indices
    for chrom, rows in variants.groupby("chrom").indices.items():
        if chrom not in on_chromosome:
            continue
        listed = on_chromosome[chrom]
        start, end = (genes[side].to_numpy()[listed] for side in ("start", "end"))
        rows = rows[np.argsort(variants["pos"].to_numpy()[rows], kind="stable")]
        pos = variants["pos"].to_numpy()[rows]
        edges, owners = np.r_[start, end], np.tile(np.arange(len(listed)), 2)
        order = np.argsort(edges, kind="stable")
        halfway = (edges[order][1:] + edges[order][:-1]) / 2
        best = owners[order][np.searchsorted(halfway, pos)]
        for gene in np.argsort(start - end, kind="stable"):
            best[np.searchsorted(pos, start[gene]) : np.searchsorted(pos, end[gene], "right")] = (
                gene
            )
        found[rows] = listed[best]
        distance[rows] = np.maximum(start[best] - pos, pos - end[best]).clip(0)
    return found, distance


def annotate(variants: pd.DataFrame, genes: pd.DataFrame, known: pd.DataFrame) -> pd.DataFrame:
    """Each variant's `gene`, and the `known_locus` within reach of it, if any."""
    gene, _ = nearest_genes(variants, genes)
    if (gene < 0).all():
        raise InputError(
            f"annotation.genes has the chromosomes {examples(genes['chrom'].unique())}, and the genotypes "
            f"{examples(variants['chrom'].unique())}. Use a GTF that covers them, under the same names."
        )
    locus, distance = nearest_genes(variants, known)
    locus[distance > LOCUS_REACH] = -1
    return pd.DataFrame(
        {
            "gene": genes["gene"].array.take(gene, allow_fill=True),
            "known_locus": known["gene"].array.take(locus, allow_fill=True),
        }
    )
