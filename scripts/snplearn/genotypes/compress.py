"""Import one genotype file of any supported format into the store."""

import logging
import re
import shutil
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
from pyarrow import csv

from snplearn.core.arrays import Array, Indices
from snplearn.core.errors import InputError
from snplearn.core.parallel import Pool, Shard, progress, spans
from snplearn.core.tables import write_table
from snplearn.genotypes.files import (
    SKIPPED_SUFFIX,
    STORE_MARK,
    STORE_SUFFIXES,
    is_bgen,
    is_plink,
    is_store,
)
from snplearn.genotypes.formats.dosage_pgen import (
    Records,
    encode,
    join_shares,
    save_share,
    write_records,
)
from snplearn.genotypes.formats.pgen import HEADER, VARIABLE_WIDTH, PgenWriter
from snplearn.genotypes.formats.plink import open_plink
from snplearn.genotypes.formats.source import Source
from snplearn.genotypes.imputation import imputation_quality
from snplearn.genotypes.lifting import Chain, chain_from
from snplearn.genotypes.matrix import BLOCK_CALLS
from snplearn.genotypes.seal import BLANK_SEAL, seal, verify
from snplearn.genotypes.settings import ImportSettings
from snplearn.genotypes.sites import contig_lengths, plain_sites, standardise, unique_names
from snplearn.genotypes.store import FORMAT_VERSION, PVAR_HEADER
from snplearn.genotypes.survey import require_build, shown_build

log = logging.getLogger(__name__)


def compress(
    path: Path,
    pgen: Path,
    *,
    build: str,
    threads: int = 1,
    settings: ImportSettings | None = None,
    chains: Sequence[Chain] = (),
    is_one_of_several: bool = False,
    shares: Sequence[Path] = (),
) -> None:
    """Import one genotype file as `pgen` and the files beside it. One of several may be empty.

    `shares` hold its genotypes, if other jobs have encoded them.
    """
    with scratch_folder(pgen.with_suffix(".spool")) as scratch, Pool(threads) as pool:
        source = _standard_source(path, scratch, pool, settings or ImportSettings(), build, chains)
        sites = source.sites
        if not is_one_of_several:
            _require_genotypes(path, source, sites["skipped"])
        if shares:
            source = replace(source, copy=partial(join_shares, shares, len(source.samples)))
        write_store(source, pgen, build, threads)
    log.info(
        f"{path.name}: stored {sites['skipped'].isna().sum():,} variants of {len(source.samples):,} samples "
        f"and skipped {sites['skipped'].count():,} alleles."
    )


def encode_share(
    path: Path,
    target: Path,
    shard: Shard,
    *,
    build: str,
    threads: int,
    settings: ImportSettings,
    chains: Sequence[Chain],
) -> None:
    """One job's share of the variants of a BGEN or .pgen."""
    with Pool(threads) as pool:
        source = _standard_source(path, target.parent, pool, settings, build, chains)
        rows = np.flatnonzero(source.sites["skipped"].isna())
        save_share(target, _encoded(source, rows[shard.share_of(len(rows))], pool))


def _standard_source(
    path: Path,
    scratch: Path,
    pool: Pool,
    settings: ImportSettings,
    build: str,
    chains: Sequence[Chain],
) -> Source:
    require_build([path], build, chains)
    source = open_source(path, scratch, pool, settings, build)
    if chains and (chain := chain_from(chains, shown_build(source) or build)):
        log.info(f"{path.name} is lifted from {chain.source} to {build}.")
        lifted = chain.lifted(plain_sites(source.sites, build))
        source = replace(source, sites=lifted, meta=_without_contigs(source.meta))
    return replace(source, sites=standardise(source.sites, build))


def _without_contigs(meta: str) -> str:
    return re.sub(r"(?m)^##contig.*", "", meta)


def _require_genotypes(path: Path, source: Source, skipped: pd.Series[str]) -> None:
    if source.samples.empty:
        raise InputError(f"{path} lists no samples. Use a file with genotypes, not sites only.")
    if skipped.empty:
        raise InputError(f"{path} holds no variants.")
    if skipped.notna().all():
        found = "; ".join(
            f"{count:,} with {reason}" for reason, count in skipped.value_counts().items()
        )
        raise InputError(f"{path} has no usable genotypes. Its variants: {found}.")


def open_source(
    path: Path, scratch: Path, pool: Pool, settings: ImportSettings, build: str
) -> Source:
    if is_store(path):
        verify(path, quick=False)
    if is_plink(path):
        return open_plink(path)
    # Each of these takes a moment to import.
    if is_bgen(path):
        from snplearn.genotypes.formats.bgen import open_bgen

        return open_bgen(path, settings.bgen_ref)
    from snplearn.genotypes.formats.vcf import open_vcf
    from snplearn.genotypes.ploidy import with_haploids_doubled

    scratch.mkdir(exist_ok=True)
    return with_haploids_doubled(open_vcf(path, scratch, pool, settings), build)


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


def write_store(source: Source, pgen: Path, build: str, threads: int = 1) -> None:
    """Write `pgen` with its .pvar, its .psam and a table of skipped alleles. The sites are standardised.

    The files are made aside and then moved, so that a failure leaves none of them.
    """
    sites = source.sites
    stored, skipped = sites[sites["skipped"].isna()], sites[sites["skipped"].notna()]
    with scratch_folder(pgen) as scratch, Pool(threads) as pool:
        aside = scratch / "store.pgen"
        pvar = pool.submit(_write_pvar, stored, source.meta, build, aside.with_suffix(".pvar"))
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


def _write_pgen(source: Source, rows: np.ndarray, path: Path, pool: Pool) -> None:
    samples = len(source.samples)
    if not len(rows):  # pgenlib writes no empty file
        path.write_bytes(HEADER.pack(VARIABLE_WIDTH, 0, samples, 0))
    elif not (source.copy and source.copy(rows, path)) and not _write_calls(
        source, _blocks(source, rows), path, pool
    ):
        write_records(path, samples, len(rows), _encoded(source, rows, pool))


def _blocks(source: Source, rows: Indices) -> list[Indices]:
    size = BLOCK_CALLS // len(source.samples) // (1 + 7 * source.has_dosages)
    return [rows[span] for span in spans(len(rows), size)]


def _encoded(source: Source, rows: Indices, pool: Pool) -> Iterable[Records]:
    blocks = _blocks(source, rows)
    records = pool.stream(
        lambda block: encode(source.read(block).astype(np.float32, copy=False)), blocks
    )
    return progress("storing", iterable=records, total=len(blocks))


def _write_calls(source: Source, blocks: list[Indices], path: Path, pool: Pool) -> bool:
    """Calls are smaller and faster, so they are tried first. False if a dosage is no whole call."""

    def read(block: Indices) -> Array | None:
        values = source.read(block)
        calls = values.astype(np.int8, copy=False)
        return calls if calls is values or np.array_equal(calls, values) else None

    writer = PgenWriter(path, len(source.samples), sum(map(len, blocks)), dosages=False)
    try:
        for values in progress("storing", iterable=pool.stream(read, blocks), total=len(blocks)):
            if values is None:
                return False
            writer.append(values)
    finally:
        writer.abandon()
    return True


def _write_pvar(sites: pd.DataFrame, meta: str, build: str, path: Path) -> None:
    quality, lengths = imputation_quality(sites, meta), contig_lengths(meta, build)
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
            f"{STORE_MARK}{FORMAT_VERSION}\n{BLANK_SEAL.decode()}{contigs}{PVAR_HEADER}".encode()
        )
        options = csv.WriteOptions(include_header=False, delimiter="\t", quoting_style="none")
        csv.write_csv(pa.Table.from_pandas(columns, preserve_index=False), file, options)


def _plain(cells: pd.Series[str], forbidden: str) -> pd.Series[str]:
    """Free text, made safe for its place in a .pvar."""
    return cells.str.replace(forbidden, ",", regex=True).replace("", ".")


def _write_psam(samples: pd.DataFrame, path: Path) -> None:
    rows = (samples["sample"] + "\t" + samples["sex"] + "\n").tolist()
    path.write_text("#IID\tSEX\n" + "".join(rows), encoding="utf-8")
