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
PASSING = ["PASS", "."]  # values of FILTER
IMPUTATION_KEYS = ["R2", "DR2", "INFO", "IMPUTED", "IMP"]

_ALIASES = {"M": "MT", "XY": "X", "PAR1": "X", "PAR2": "X"}
_HUMAN_CODES = {"23": "X", "24": "Y", "25": "X", "26": "MT"}
_NOT_AUTOSOMES = ["X", "Y", "MT"]


def read_sites(path: Path, text: bytes | bytearray, columns: list[str]) -> pd.DataFrame:
    """Parse the tab-separated site lines that came from `path`. Only `pos` is a number."""
    types = {name: pa.int64() if name == "pos" else pa.large_string() for name in columns}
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
    """Drop the chr prefix, and spell X, Y and MT one way."""
    bare = re.sub(r"^chr(?=.)", "", name, flags=re.IGNORECASE)
    if bare.upper() in (*_ALIASES, *_NOT_AUTOSOMES):
        return _ALIASES.get(bare.upper(), bare.upper())
    return bare if build == "other" else _HUMAN_CODES.get(bare, bare)


def contig_lengths(meta: str, build: str) -> dict[str, int]:
    """Read each contig's length from a header's ## lines."""
    contigs = re.findall(r"^##contig=<ID=([^,>]+).*?[<,]length=(\d+)", meta, re.MULTILINE)
    return {standard_chromosome(name, build): int(length) for name, length in contigs}


def standardise(sites: pd.DataFrame, build: str) -> pd.DataFrame:
    """Name the variants. `skipped` gives the reason for each row that cannot be stored."""
    codes, names = pd.factorize(sites["chrom"])
    chroms = pd.Series([standard_chromosome(name, build) for name in names], dtype="str")
    sites = sites.assign(
        chrom=chroms.array.take(codes), ref=sites["ref"].str.upper(), alt=sites["alt"].str.upper()
    )
    sites["variant"] = variant = variant_names(sites)
    reasons = {
        "no position": (sites["pos"] < 0) | ((sites["pos"] == 0) & (sites["chrom"] == "0")),
        NO_ALT: sites["alt"].isin(["", ".", "0"]) | (sites["alt"] == sites["ref"]),
        "symbolic ALT allele": sites["alt"].str.contains(r"^[*<.]|[\[\]]|\.$"),
        "no REF allele": sites["ref"].isin([".", "0"]),
        "a quotation mark, or a leading #, in the variant": variant.str.contains('^#|"'),
        "no GT field": sites["genotyped"] == "0" if "genotyped" in sites else False,
    }
    sites["skipped"] = pd.Series(None, index=sites.index, dtype="str")
    for reason, applies in reversed(reasons.items()):
        if np.any(applies):
            sites.loc[applies, "skipped"] = reason
    return sites


def variant_names(sites: pd.DataFrame) -> "pd.Series[str]":
    """chrom:pos:ref:alt."""
    parts = [pa.chunked_array(sites[name]) for name in ("chrom", "pos", "ref", "alt")]
    text = [part.cast(pa.large_string()) for part in parts]
    joined = pc.binary_join_element_wise(*text, pa.scalar(":", pa.large_string()))
    return pd.Series(joined.to_pandas().array, index=sites.index)


def parse_names(names: "pd.Series[str]") -> pd.DataFrame:
    """chrom, pos, ref, alt and any `copy` ending of each name. Rows are numbered afresh."""
    fields = r"^(?P<chrom>.*):(?P<pos>\d+):(?P<ref>[^:]*):(?P<alt>[^:]*?)(?P<copy>(?:_\d+)?)$"
    parts = pc.extract_regex(pa.chunked_array(names.astype("str")), fields)
    table: pd.DataFrame = pa.Table.from_struct_array(parts).to_pandas()
    return table


def unique_names(names: "pd.Series[str]") -> "pd.Series[str]":
    """Later copies of a repeated variant end in _2, _3 and so on."""
    repeats = names[names.duplicated()]
    if repeats.empty:
        return names
    names = names.copy()
    names[repeats.index] = repeats + "_" + (repeats.groupby(repeats).cumcount() + 2).astype("str")
    return names


def imputation_quality(sites: pd.DataFrame) -> pd.DataFrame:
    """`r2` and `imputed`, from the INFO keys of Minimac, Beagle and IMPUTE."""
    if not (sites["info"].str.len() > 1).any():
        return pd.DataFrame({"r2": np.nan, "imputed": False}, index=sites.index)
    found = pc.extract_regex(pa.chunked_array(sites["info"]), r"(?:^|;)(?:D?R2|INFO)=(?P<r2>[^;]+)")
    values = pc.struct_field(found, "r2").to_pandas().set_axis(sites.index)
    per_alt = values.str.contains(",")
    values[per_alt] = [
        (*listed.split(","), ".")[min(allele - 1, listed.count(",") + 1)]
        for listed, allele in zip(values[per_alt], sites["allele"][per_alt], strict=True)
    ]
    r2 = values.where(values.str.fullmatch(r"\d*\.?\d+(?:[eE][-+]?\d+)?"))
    imputed = sites["info"].str.contains(r"(?:^|;)IMP(?:UTED)?(?:;|$)")
    return pd.DataFrame({"r2": r2.astype("float64[pyarrow]").astype(float), "imputed": imputed})


def is_autosomal(variants: pd.DataFrame) -> "pd.Series[bool]":
    return ~variants["chrom"].isin(_NOT_AUTOSOMES)


def chromosome_key(name: str) -> tuple[int, str]:
    """Sorts 1 to 22, X, Y, MT, then any others."""
    if name.isdecimal():
        return int(name), name
    return 10**9 + (_NOT_AUTOSOMES.index(name) if name in _NOT_AUTOSOMES else 3), name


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
