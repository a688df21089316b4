"""Variant tables: one row per ALT allele, with names that do not depend on the file's style."""

import re
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from snplearn.core.arrays import Indices
from snplearn.core.errors import InputError

SITE_COLUMNS = ["chrom", "pos", "id", "ref", "alt", "filter", "info"]
NO_ALT = "no ALT allele"
MAX_POSITION = 2**31 - 2

_ALIASES = {"M": "MT", "XY": "X", "PAR1": "X", "PAR2": "X"}
_HUMAN_CODES = {"23": "X", "24": "Y", "25": "X", "26": "MT"}
NOT_AUTOSOMES = ["X", "Y", "MT"]
_HUMAN = [*map(str, range(1, 23)), "X", "Y"]
# RefSeq's and GenBank's accessions in the GRC's builds, and RefSeq's in T2T-CHM13.
_ACCESSIONS = {"NC_012920": "MT", "NC_001807": "MT", "J01415": "MT"} | {
    f"{prefix}{first + number:06d}": chrom
    for prefix, first in (("NC_", 1), ("CM", 663), ("NC_", 60925))
    for number, chrom in enumerate(_HUMAN)
}


def read_sites(path: Path, text: bytes | bytearray, columns: list[str]) -> pd.DataFrame:
    """Parse the tab-separated site lines that came from `path`. Only `pos` is a number."""
    types = {name: pa.int64() if name == "pos" else pa.large_string() for name in columns}
    if not text:
        return pa.schema(types).empty_table().to_pandas()
    try:
        table = csv.read_csv(
            pa.BufferReader(pa.py_buffer(text)),
            csv.ReadOptions(column_names=columns, use_threads=False, block_size=1 << 24),
            csv.ParseOptions(delimiter="\t", quote_char=False),
            csv.ConvertOptions(column_types=types, null_values=[]),
        )
    except pa.ArrowInvalid as error:
        raise InputError(
            f"{path} has a malformed variant: {error} (rows count from the first variant). "
            "Correct it, or make the file again if it was cut short."
        ) from error
    records: pd.DataFrame = table.to_pandas()
    return records


def no_sites() -> pd.DataFrame:
    return split_alts(read_sites(Path(), b"", SITE_COLUMNS))


def require_positions(path: Path, records: pd.DataFrame) -> None:
    for row in np.flatnonzero(records["pos"] > MAX_POSITION):
        raise InputError(
            f"{path}: variant {row + 1:,} is at position {records['pos'].iloc[row]:,}, over the limit of "
            f"{MAX_POSITION:,}. Correct or remove it."
        )


def split_alts(records: pd.DataFrame) -> pd.DataFrame:
    """Give each ALT a row, with its `record` from 0 and its `allele` from 1."""
    lists = pc.split_pattern(pa.chunked_array(records["alt"]).combine_chunks(), ",")
    record = pc.list_parent_indices(lists).to_numpy()
    sites = records.take(record).reset_index(drop=True)
    sites["alt"] = lists.flatten().to_pandas()
    sites["record"] = record
    sites["allele"] = np.arange(len(record)) - lists.offsets.to_numpy()[record] + 1
    return sites


def standard_chromosome(name: str, build: str) -> str:
    """With no chr prefix, leading zero or accession, and with X, Y and MT spelt one way."""
    bare = re.sub(r"^0+(?=\d+$)", "", re.sub(r"^chr(?=.)", "", name, flags=re.IGNORECASE))
    bare = _ACCESSIONS.get(bare.partition(".")[0], bare)
    if bare.upper() in (*_ALIASES, *NOT_AUTOSOMES):
        return _ALIASES.get(bare.upper(), bare.upper())
    return bare if build == "other" else _HUMAN_CODES.get(bare, bare)


def contig_lengths(meta: str, build: str) -> dict[str, int]:
    """Read each contig's length from a header's ## lines."""
    contigs = re.findall(r"^##contig=<ID=([^,>]+).*?[<,]length=(\d+)", meta, re.MULTILINE)
    return {standard_chromosome(name, build): int(length) for name, length in contigs}


def standardise(sites: pd.DataFrame, build: str) -> pd.DataFrame:
    """Name the variants. `skipped` gives the reason for each row that cannot be stored."""
    sites = plain_sites(sites, build)
    sites["variant"] = variant = variant_names(sites)
    reasons = {
        "no place in this build": sites.get("unlifted", False),
        "no position": (sites["pos"] < 0) | ((sites["pos"] == 0) & (sites["chrom"] == "0")),
        NO_ALT: sites["alt"].isin(["", ".", "0"]) | (sites["alt"] == sites["ref"]),
        "symbolic ALT allele": sites["alt"].str.contains(r"^[*<.]|[\[\]]|\.$"),
        "no REF allele": sites["ref"].isin([".", "0"]),
        "a quotation mark, or a leading #, in the variant": variant.str.contains('^#|"'),
        "no GT field": sites.get("no_genotypes", False),
    }
    sites["skipped"] = pd.Series(None, index=sites.index, dtype="str")
    for reason, applies in reversed(reasons.items()):
        if np.any(applies):
            sites.loc[applies, "skipped"] = reason
    return sites


def standard_chromosomes(names: pd.Series[str], build: str) -> pd.Series[str]:
    codes, distinct = pd.factorize(names)
    standard = pd.array([standard_chromosome(name, build) for name in distinct], "str")
    return pd.Series(standard.take(codes, allow_fill=True), names.index)


def plain_sites(sites: pd.DataFrame, build: str) -> pd.DataFrame:
    """Standard chromosomes, and upper-case alleles with no padding from a record's other ALTs."""
    ref, alt = sites["ref"].str.upper(), sites["alt"].str.upper()
    if (same := ref == alt).any():  # letter case may be all that tells two codes apart
        coded = same & ~ref.str.fullmatch("[ACGTN]+")
        ref, alt = ref.mask(coded, sites["ref"]), alt.mask(coded, sites["alt"])
    sites = sites.assign(chrom=standard_chromosomes(sites["chrom"], build), ref=ref, alt=alt)
    long = sites.loc[(ref.str.len() > 1) & (alt.str.len() > 1), ["pos", "ref", "alt"]]
    long = long[(long["ref"] + long["alt"]).str.fullmatch("[ACGTN]+")]
    if len(long):
        trimmed = pd.DataFrame(
            map(_trimmed, *(long[name].tolist() for name in long), strict=True),
            long.index,
            long.columns,
        )
        sites.loc[long.index, long.columns] = trimmed.astype(long.dtypes)
    return sites


def shared_bases(one: str, other: str) -> int:
    """How many the two start with."""
    pairs = list(zip(one, other, strict=False))
    return next((index for index, (a, b) in enumerate(pairs) if a != b), len(pairs))


def _trimmed(pos: int, ref: str, alt: str) -> tuple[int, str, str]:
    # An indel keeps the base before it, so the first is not taken from the end.
    end = shared_bases(ref[:0:-1], alt[:0:-1])
    ref, alt = ref[: len(ref) - end], alt[: len(alt) - end]
    start = shared_bases(ref[:-1], alt[:-1])
    return pos + start, ref[start:], alt[start:]


def plain_names(names: pd.Series[str]) -> pd.Series[str]:
    """As `standardise` gives them, with no copy's number. Other text stays as it is."""
    odd = names.str.contains(r"^(?:0\d|NC_|CM0)|[ACGTN]{2}:[ACGTN]{2,}$|_\d+$").to_numpy(copy=True)
    odd[odd] = names[odd].str.fullmatch(r".*:\d{1,18}:[^:]*:[^:]*")
    if odd.any():
        names = names.copy()
        sites = parse_names(names[odd]).astype({"pos": int})
        names[odd] = variant_names(plain_sites(sites, "other")).array
    return names


def variant_names(sites: pd.DataFrame) -> pd.Series[str]:
    """chrom:pos:ref:alt."""
    parts = [pa.chunked_array(sites[name]) for name in ("chrom", "pos", "ref", "alt")]
    text = [part.cast(pa.large_string()) for part in parts]
    joined = pc.binary_join_element_wise(*text, pa.scalar(":", pa.large_string()))
    return pd.Series(joined.to_pandas().array, index=sites.index)


def parse_names(names: pd.Series[str]) -> pd.DataFrame:
    """chrom, pos, ref, alt and any `copy` ending of each name. Rows are numbered afresh."""
    fields = r"^(?P<chrom>.*):(?P<pos>\d+):(?P<ref>[^:]*):(?P<alt>[^:]*?)(?P<copy>(?:_\d+)?)$"
    parts = pc.extract_regex(pa.chunked_array(names.astype("str")), fields)
    table: pd.DataFrame = pa.Table.from_struct_array(parts).to_pandas()
    return table


def unique_names(names: pd.Series[str]) -> pd.Series[str]:
    """Later copies of a repeated variant end in _2, _3 and so on."""
    repeats = names[names.duplicated()]
    if repeats.empty:
        return names
    names = names.copy()
    names[repeats.index] = repeats + "_" + (repeats.groupby(repeats).cumcount() + 2).astype("str")
    return names


def rs_numbers(ids: pd.Series[str]) -> Indices:
    """The number of the first rsID in each ID, or 0."""
    found = pc.extract_regex(
        pa.chunked_array(ids.astype("str")), r"(?i)(?:^|[^a-z])rs(?P<number>\d{1,15})"
    )
    numbers: Indices = pc.struct_field(found, "number").cast(pa.int64()).fill_null(0).to_numpy()
    return numbers


def is_autosomal(variants: pd.DataFrame) -> pd.Series[bool]:
    return ~variants["chrom"].isin(NOT_AUTOSOMES)


def chromosome_key(name: str) -> tuple[int, str]:
    """Sorts 1 to 22, X, Y, MT, then any others."""
    if name.isdecimal():
        return int(name), name
    return 10**9 + (NOT_AUTOSOMES.index(name) if name in NOT_AUTOSOMES else 3), name


def in_genome_order(variants: pd.DataFrame) -> pd.DataFrame:
    """Sort by chromosome, position and alleles. Repeats keep their order."""
    order = sorted(variants["chrom"].unique(), key=chromosome_key)
    rank = pd.Index(order).get_indexer(pd.Index(variants["chrom"]))
    keys = pa.table({"rank": rank} | {name: variants[name] for name in ("pos", "ref", "alt")})
    by = [(name, "ascending") for name in keys.column_names]
    return variants.take(pc.sort_indices(keys, sort_keys=by).to_numpy().astype(np.int64))


def common_among(variants: pd.DataFrame, places: Indices, min_maf: float) -> Indices:
    frequency = variants["frequency"].to_numpy()[places]
    common: Indices = places[np.minimum(frequency, 1 - frequency) >= min_maf]
    return common
