"""The tab-separated tables that snplearn writes."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa
from isal import igzip
from pyarrow import csv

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


def write_table(
    table: pd.DataFrame, path: str | Path, header: bool = True, above: str = ""
) -> None:
    """Write with NA for missing and true or false for flags; gzip if named .gz."""
    columns = pa.Table.from_pandas(table, preserve_index=False)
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
