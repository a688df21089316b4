"""The tab-separated tables that snplearn writes."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from isal import igzip
from pyarrow import csv

from snplearn.core.arrays import Flags

# Columns that hold users' text, which must come back as written even if it is "007" or "NA".
TEXT_COLUMNS = [
    "sample",
    "other_sample",
    "snp_set",
    "cohort",
    "group",
    "ancestry",
    "chrom",
    "chromosome",
]
_FORMULA = r"'*[-=+@\t\r]"  # with the apostrophes, so that marking it can be undone
_HARMLESS = r"^[-+]([0-9]*\.?[0-9]*|[0-9.]+[eE][-+]?[0-9]+)$"  # a number, or a sign alone


def write_table(
    table: pd.DataFrame, path: str | Path, header: bool = True, above: str = ""
) -> None:
    """Write with NA for missing and true or false for flags; gzip if named .gz.

    Text that a spreadsheet would take for a formula gets an apostrophe before it.
    """
    columns = pa.Table.from_pandas(table, preserve_index=False)
    names = _as_text(pa.chunked_array([columns.column_names], pa.string())).to_pylist()
    columns = pa.table(list(map(_as_text, columns.columns)), names)
    Path(path).parent.mkdir(parents=True, exist_ok=True)

    def write(quoting: str) -> None:
        options = csv.WriteOptions(
            include_header=header,
            delimiter="\t",
            null_string="NA",
            quoting_style=quoting,
            quoting_header=quoting,
        )
        with open(path, "wb") as file:
            packed = str(path).endswith(".gz")
            with igzip.IGzipFile("", "wb", fileobj=file, mtime=0) if packed else file as target:
                target.write(above.encode())
                csv.write_csv(columns, target, options)

    try:
        write(quoting="none")
    except pa.ArrowInvalid:  # some text holds a tab, a quote or a line end
        write(quoting="needed")


def _as_text(column: pa.ChunkedArray) -> pa.ChunkedArray:
    if pa.types.is_dictionary(column.type):
        column = column.cast(column.type.value_type)
    if not _may_hold(column, "=+-@\t\r'"):
        return column
    is_formula = pc.and_not(
        pc.match_substring_regex(column, f"^{_FORMULA}"),
        pc.match_substring_regex(column, _HARMLESS),
    )
    return pc.if_else(
        is_formula, pc.replace_substring_regex(column, f"^({_FORMULA})", r"'\1"), column
    )


def _as_written(column: pa.ChunkedArray) -> pa.ChunkedArray:
    return (
        pc.replace_substring_regex(column, f"^'({_FORMULA})", r"\1")
        if _may_hold(column, "'")
        else column
    )


def _may_hold(column: pa.ChunkedArray, starts: str) -> bool:
    """Whether any cell starts with one of these characters, which is quicker to find than a pattern."""
    if column.type not in (pa.string(), pa.large_string()):
        return False
    first = pc.unique(pc.binary_slice(column.cast(pa.large_binary()), 0, 1)).to_pylist()
    return any(each and each in starts.encode() for each in first)


def read_table(path: str | Path, only: list[str] | None = None) -> pd.DataFrame:
    """Read what `write_table` wrote, or `only` some columns of it."""
    types = dict.fromkeys(TEXT_COLUMNS, pa.string())
    columns = csv.read_csv(
        path,
        parse_options=csv.ParseOptions(delimiter="\t", newlines_in_values=True),
        convert_options=csv.ConvertOptions(
            column_types=types, null_values=["NA"], include_columns=only
        ),
    )
    columns = pa.table(list(map(_as_written, columns.columns)), columns.column_names)
    table: pd.DataFrame = columns.to_pandas()
    for field in columns.schema:
        if field.name in TEXT_COLUMNS:
            continue
        if field.type == pa.null():
            table[field.name] = float("nan")
        elif field.type == pa.string():
            table[field.name] = table[field.name].mask(table[field.name] == "NA")
    return table


def stacked(tables: Mapping[Any, pd.DataFrame], column: str) -> pd.DataFrame:
    """Concatenate the tables, with each one's key in a new first `column`."""
    joined = pd.concat(tables, names=[column, None])
    return joined.reset_index(column).reset_index(drop=True)


def is_in(names: pd.Series[str] | pd.Index, others: pd.Series[str] | pd.Index | list[str]) -> Flags:
    """As `isin`, which takes seconds for a million `others`, since it converts them one by one."""
    own, listed = (pa.array(pd.array(each, "str"), pa.large_string()) for each in (names, others))
    found: Flags = pc.is_in(own, listed).to_numpy(zero_copy_only=False)
    return found
