"""Outside tables with a row per variant and effect, matched to the study's variants as they are read."""

import io
import logging
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from snplearn.core.errors import InputError
from snplearn.core.files import open_bytes
from snplearn.genotypes.alleles import is_chance, match_alleles
from snplearn.genotypes.lifting import Chain
from snplearn.genotypes.sites import (
    plain_sites,
    standard_chromosomes,
    variant_names,
)

log = logging.getLogger(__name__)

COMMON = 0.01
_TEXT = {
    "chrom",
    "id",
    "effect",
    "other",
    "ref",
    "alt",
    "test",
    "dominant",
    "recessive",
    "interaction",
}
_NULLS = [*csv.ConvertOptions().null_values, ".", "na", "None"]
_NOTE = re.compile(r"##|#\s|#\w+=|\W*$")
_LONGEST_LINE, _MOST_NOTES = 1 << 16, 10_000
_BLOCK_BYTES = 8 << 20
_BLOCKS_PER_BATCH = 16  # each batch costs a table of the study's IDs


@dataclass(frozen=True)
class Header:
    path: Path
    notes: dict[str, str]  # the lines of #key=value above it
    columns: list[str]  # in lower case
    separator: str
    lines: int

    @classmethod
    def of(cls, path: Path) -> Header:
        with open_bytes(path) as file:
            text = io.TextIOWrapper(file, "utf-8-sig", "replace")
            above = []
            for line in islice(iter(lambda: text.readline(_LONGEST_LINE), ""), _MOST_NOTES):
                above.append(line.strip(' \t\n,;"'))
                if not _NOTE.match(above[-1]):
                    break
            else:
                raise InputError(f"{path} has no header line. Is it the whole file?")
        separator = next((each for each in "\t,;" if each in above[-1]), " ")
        columns = [
            name.strip(' "#').lower().replace(" ", "_")
            for name in line.rstrip("\n").split(separator)
        ]
        notes = dict(re.findall(r"(?m)^#(\w+)=(.*)", "\n".join(above)))
        return cls(path, notes, columns, separator, len(above))

    def first(self, names: str) -> str | None:
        """The first of these space-separated names that is a column."""
        return next((name for name in names.split() if name in self.columns), None)

    def named(self, fields: Mapping[str, str]) -> dict[str, str]:
        """Each field's column, for those that have one."""
        return {field: found for field, names in fields.items() if (found := self.first(names))}

    def batches(self, columns: Mapping[str, str]) -> Iterator[pa.Table]:
        types = {
            name: pa.string() if field in _TEXT else pa.float64() for field, name in columns.items()
        }
        with open_bytes(self.path) as file:
            try:
                reader = csv.open_csv(
                    file,
                    csv.ReadOptions(
                        column_names=self.columns,
                        skip_rows=self.lines,
                        block_size=_BLOCK_BYTES,
                        use_threads=False,
                    ),
                    csv.ParseOptions(delimiter=self.separator),
                    csv.ConvertOptions(
                        column_types=types,
                        include_columns=list(types),
                        null_values=_NULLS,
                        strings_can_be_null=True,
                    ),
                )
                while blocks := list(islice(reader, _BLOCKS_PER_BATCH)):
                    batch = pa.Table.from_batches(blocks)
                    yield pa.table({field: batch[name] for field, name in columns.items()})
            except pa.ArrowInvalid as error:
                raise InputError(
                    f"{self.path} has a malformed row: {error}. Correct or remove it."
                ) from error


class Matches(NamedTuple):
    rows: (
        pd.DataFrame
    )  # with each one's `place` among the variants, and whether to `flip` its effect
    total: int  # of the file's rows


def match_rows(
    header: Header,
    columns: Mapping[str, str],
    variants: pd.DataFrame,
    build: str,
    chains: Sequence[Chain] = (),
    stated_build: str | None = None,
) -> Matches:
    """`columns` has the fields effect, and chrom and pos or an id.

    Few files state their build, so one that matches poorly is tried with each chain too.
    """
    own = variants.reset_index(drop=True)
    is_other = build != "other" and stated_build not in (None, build)
    best = _match(header, columns, own, build, _unplaced if is_other else None)
    possible = min(best.total, own["frequency"].between(COMMON, 1 - COMMON).sum())
    for chain in chains if len(best.rows) < best.total else ():
        if stated_build in (None, chain.source) and len(best.rows) <= possible * (
            0.9 if is_other else 0.5
        ):
            lifted = _match(header, columns, own, build, partial(_lifted, chain))
            if len(lifted.rows) > len(best.rows):
                log.info(f"{header.path} is lifted from {chain.source or 'its build'} to {build}.")
                best = lifted
    if is_chance(len(best.rows), possible):
        raise InputError(
            f"Only {len(best.rows):,} of the {best.total:,} variants of {header.path} match the "
            "study's, which is no more than chance. "
            + (f"It is in {stated_build}." if is_other else f"Is it in {build}?")
            + f" Get its file for {build}, or name a chain file as `annotation.chain`."
        )
    return best


def _match(
    header: Header,
    columns: Mapping[str, str],
    own: pd.DataFrame,
    build: str,
    move: Callable[[pd.DataFrame], pd.DataFrame] | None,
) -> Matches:
    """Only the rows that may match are held."""
    ids = pa.array(own.loc[own["id"] != ".", "id"], pa.string())
    positions, parts, total = pa.array(own["pos"].unique(), pa.float64()), [], 0
    for batch in header.batches(columns):
        total += len(batch)
        if "pos" not in columns or "chrom" not in columns:
            batch = _with_site_of_id(batch)
        if move:
            batch = pa.Table.from_pandas(
                move(batch.to_pandas()), batch.schema, preserve_index=False
            )
        near = pc.is_in(batch["pos"], positions)
        if "id" in columns:
            near = pc.or_(near, pc.is_in(batch["id"], ids))
        if "other" in columns:  # padding may start before the variant
            shorter = pc.min_element_wise(
                *(pc.binary_length(batch[name]) for name in ("effect", "other")), skip_nulls=False
            )
            near = pc.or_(near, pc.greater(shorter, 1).fill_null(False))
        parts.append(batch.filter(near))
    if not total:
        raise InputError(f"{header.path} has no row under its header. Is it the whole file?")
    return Matches(_matched(_located(pa.concat_tables(parts).to_pandas(), own, build), own), total)


def _unplaced(rows: pd.DataFrame) -> pd.DataFrame:
    return rows.assign(pos=np.nan)


def _lifted(chain: Chain, rows: pd.DataFrame) -> pd.DataFrame:
    alleles = rows.columns.intersection(["effect", "other", "ref", "alt"])
    lifted = chain.lifted(rows.assign(chrom=_chromosomes(rows["chrom"], "human")), list(alleles))
    return lifted.assign(pos=lifted["pos"].mask(lifted.pop("unlifted")))


def _with_site_of_id(batch: pa.Table) -> pa.Table:
    site = pc.extract_regex(batch["id"], r"^(?P<chrom>[^:_]+)[:_](?P<pos>\d+)")
    table = dict(zip(batch.column_names, batch.columns, strict=True))
    chrom, pos = (pc.struct_field(site, name) for name in ("chrom", "pos"))
    return pa.table(table | {"chrom": chrom, "pos": pos.cast(pa.float64())})


def _located(rows: pd.DataFrame, own: pd.DataFrame, build: str) -> pd.DataFrame:
    """An ID gives the site where a row has none, and everywhere if rsIDs show another build."""
    rows["chrom"] = _chromosomes(rows["chrom"], build)
    if "id" in rows:
        sites = own[own["id"] != "."].drop_duplicates("id").set_index("id")[["chrom", "pos"]]
        by_id = sites.reindex(rows["id"]).set_axis(rows.index)
        gaps = (rows["pos"] - by_id["pos"])[rows["id"].str.startswith("rs")].dropna()
        unplaced = rows["pos"].isna() | ((gaps != 0).mean() > 0.5)
        rows.loc[unplaced, ["chrom", "pos"]] = by_id[unplaced]
    return rows.dropna(subset=["chrom", "pos", "effect"]).astype({"pos": int})


def _chromosomes(written: pd.Series[str], build: str) -> pd.Series[str]:
    names = written.astype("str").str.strip().str.removesuffix(".0")
    # GWAS-SSF has 25 for MT, where PLINK has it for the ends of X.
    return standard_chromosomes(names.mask((names == "25") & (build != "other"), "MT"), build)


def _matched(rows: pd.DataFrame, own: pd.DataFrame) -> pd.DataFrame:
    alleles = rows.reindex(columns=["effect", "other", "ref", "alt"]).astype("str")
    effect, other, ref, alt = (alleles[name].str.strip().str.upper() for name in alleles)
    other = other.fillna(ref.where(ref != effect, alt))
    trimmed = plain_sites(rows[["chrom", "pos"]].assign(ref=other, alt=effect), "other")
    own = own[own["pos"].isin(rows["pos"]) | own["pos"].isin(trimmed["pos"])]
    if (lacking := other.isna()).any():
        both = pd.concat(
            own[["chrom", "pos"]].assign(effect=own[one], other=own[two])
            for one, two in (("alt", "ref"), ("ref", "alt"))
        ).drop_duplicates(["chrom", "pos", "effect"])
        known = rows[["chrom", "pos"]].assign(effect=effect)[lacking].merge(both, how="left")
        other[lacking] = known["other"].array
    is_ref = effect == ref
    sites = rows[["chrom", "pos"]].assign(
        ref=other.mask(is_ref, effect), alt=effect.mask(is_ref, other)
    )
    usable = (sites["ref"] + ":" + sites["alt"]).str.fullmatch(r"\w+:\w+")
    if not usable.any():
        return rows.head(0)
    found = match_alleles(variant_names(sites[usable]), own["variant"])
    rows = rows[usable].assign(
        place=np.append(own.index, -1)[found["row"]],
        flip=found["flip"].to_numpy() ^ is_ref[usable].to_numpy(),
        outcome=found["outcome"].array,
    )
    return rows[rows["place"] >= 0].reset_index(drop=True)
