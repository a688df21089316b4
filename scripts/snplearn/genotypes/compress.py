"""Import one genotype file of any supported format into the store."""

import logging
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
from pyarrow import csv

from snplearn.core.errors import InputError
from snplearn.core.parallel import Pool, progress, spans
from snplearn.core.tables import write_table
from snplearn.genotypes.files import SKIPPED_SUFFIX, STORE_MARK, STORE_SUFFIXES, is_plink, is_store
from snplearn.genotypes.formats.pgen import PgenWriter
from snplearn.genotypes.formats.plink import open_plink
from snplearn.genotypes.formats.source import Source
from snplearn.genotypes.matrix import BLOCK_CALLS
from snplearn.genotypes.seal import BLANK_SEAL, seal, verify
from snplearn.genotypes.settings import ImportSettings
from snplearn.genotypes.sites import contig_lengths, imputation_quality, standardise, unique_names
from snplearn.genotypes.store import FORMAT_VERSION

log = logging.getLogger(__name__)


_PVAR_HEADER = """##INFO=<ID=ID,Number=1,Type=String,Description="The ID in the input file">
##INFO=<ID=R2,Number=1,Type=Float,Description="Imputation quality">
##INFO=<ID=IMPUTED,Number=0,Type=Flag,Description="Imputed, not typed">
#CHROM\tPOS\tID\tREF\tALT\tFILTER\tINFO
"""


def compress(
    path: Path, pgen: Path, *, build: str, threads: int = 1, settings: ImportSettings | None = None
) -> None:
    """Import one genotype file as `pgen` and the files beside it."""
    with scratch_folder(pgen.with_suffix(".spool")) as scratch, Pool(threads) as pool:
        source = open_source(path, scratch, pool, settings or ImportSettings())
        stored, skipped = write_store(source, pgen, build, threads, path)
    log.info(
        f"{path.name}: stored {stored:,} variants of {len(source.samples):,} samples "
        f"and skipped {skipped:,} alleles."
    )


def open_source(path: Path, scratch: Path, pool: Pool, settings: ImportSettings) -> Source:
    if is_store(path):
        verify(path, quick=False)
    if is_plink(path):
        return open_plink(path)
    from snplearn.genotypes.formats.vcf import open_vcf

    scratch.mkdir(exist_ok=True)
    return open_vcf(path, scratch, pool, **settings.model_dump())


@contextmanager
def scratch_folder(beside: Path) -> Iterator[Path]:
    """A temporary folder. Its name is fixed, so that a rerun clears what a killed job left."""
    folder = beside.with_name(f".{beside.name}.partial")
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    try:
        yield folder
    finally:
        shutil.rmtree(folder, ignore_errors=True)


def write_store(
    source: Source, pgen: Path, build: str, threads: int = 1, origin: Path = Path()
) -> tuple[int, int]:
    """Write `pgen` with its .pvar, its .psam and a table of skipped alleles. Returns both counts.

    They are made aside and then moved, so that a failure leaves none of them.
    """
    sites = standardise(source.sites, build)
    stored, skipped = sites[sites["skipped"].isna()], sites[sites["skipped"].notna()]
    if stored.empty:
        reasons = skipped["skipped"].value_counts().items()
        found = "; ".join(f"{count:,} with {reason}" for reason, count in reasons)
        raise InputError(f"{origin} has no usable genotypes. Its variants: {found}.")
    with scratch_folder(pgen) as scratch, Pool(threads) as pool:
        aside = scratch / "store.pgen"
        pvar = pool.submit(
            _write_pvar, stored, contig_lengths(source.meta, build), aside.with_suffix(".pvar")
        )
        _write_pgen(source, stored.index.to_numpy(), aside, pool)
        pvar.result()
        _write_psam(source.samples, aside.with_suffix(".psam"))
        write_table(
            skipped[["variant", "id", "skipped"]].rename(columns={"skipped": "reason"}),
            aside.with_suffix(SKIPPED_SUFFIX),
        )
        seal(aside)
        for suffix in STORE_SUFFIXES:
            aside.with_suffix(suffix).replace(pgen.with_suffix(suffix))
    return len(stored), len(skipped)


def _write_pgen(source: Source, rows: np.ndarray, path: Path, pool: Pool) -> None:
    if source.write_every_row and len(rows) == len(source.sites):
        source.write_every_row(path)
        return
    samples = len(source.samples)
    writer = PgenWriter(path, samples, len(rows), source.has_dosages)
    blocks = [rows[span] for span in spans(len(rows), BLOCK_CALLS // samples)]
    for values in progress("storing", iterable=pool.stream(source.read, blocks), total=len(blocks)):
        writer.append(values)


def _write_pvar(sites: pd.DataFrame, lengths: dict[str, int], path: Path) -> None:
    quality = imputation_quality(sites)
    info = "ID=" + _plain(sites["id"], r'[;\s="]')
    if quality["r2"].notna().any():
        r2 = pa.array(quality["r2"]).cast(pa.string()).to_pandas().set_axis(sites.index)
        info += (";R2=" + r2).fillna("")
    info = info.mask(quality["imputed"], info + ";IMPUTED")
    columns = sites[["chrom", "pos", "variant", "ref", "alt", "filter"]].assign(
        variant=unique_names(sites["variant"]), filter=_plain(sites["filter"], r'[\s"]'), info=info
    )
    with open(path, "wb") as file:
        contigs = "".join(f"##contig=<ID={name},length={n}>\n" for name, n in lengths.items())
        file.write(
            f"{STORE_MARK}{FORMAT_VERSION}\n{BLANK_SEAL.decode()}{contigs}{_PVAR_HEADER}".encode()
        )
        options = csv.WriteOptions(include_header=False, delimiter="\t", quoting_style="none")
        csv.write_csv(pa.Table.from_pandas(columns, preserve_index=False), file, options)


def _plain(cells: "pd.Series[str]", forbidden: str) -> "pd.Series[str]":
    """Free text, made safe for its place in a .pvar."""
    return cells.str.replace(forbidden, ",", regex=True).replace("", ".")


def _write_psam(samples: pd.DataFrame, path: Path) -> None:
    rows = (samples["sample"] + "\t" + samples["sex"] + "\n").tolist()
    path.write_text("#IID\tSEX\n" + "".join(rows), encoding="utf-8")
