"""The tab-separated tables that snplearn writes."""

from pathlib import Path

import pandas as pd
import pyarrow as pa
from isal import igzip
from pyarrow import csv

# Columns that hold users' text, which must come back as written even if it is "007" or "NA".
TEXT_COLUMNS = ["sample", "other_sample", "snp_set", "cohort", "group", "chrom", "chromosome"]


def write_table(table: pd.DataFrame, path: str | Path) -> None:
    """Write with a header, NA for missing and true or false for flags; gzip if named .gz."""
    columns = pa.Table.from_pandas(table, preserve_index=False)
    try:
        _write(columns, path, quoting="none")
    except pa.ArrowInvalid:  # some text holds a tab, a quote or a line end
        _write(columns, path, quoting="needed")


def _write(columns: pa.Table, path: str | Path, quoting: str) -> None:
    options = csv.WriteOptions(
        delimiter="\t", null_string="NA", quoting_style=quoting, quoting_header=quoting
    )
    with open(path, "wb") as file:
        if str(path).endswith(".gz"):
            with igzip.IGzipFile("", "wb", fileobj=file, mtime=0) as packed:
                csv.write_csv(columns, packed, options)
        else:
            csv.write_csv(columns, file, options)


def read_table(path: str | Path) -> pd.DataFrame:
    """Read what `write_table` wrote."""
    types = dict.fromkeys(TEXT_COLUMNS, pa.string())
    columns = csv.read_csv(
        path,
        parse_options=csv.ParseOptions(delimiter="\t", newlines_in_values=True),
        convert_options=csv.ConvertOptions(column_types=types, null_values=["NA"]),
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
