"""The rows of a text table or of a worksheet. Each pass reads them afresh, so none need be held."""

import csv
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from zipfile import BadZipFile, ZipFile

import pandas as pd
import pyarrow as pa
import pyarrow.csv
from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook

from snplearn.core.errors import InputError
from snplearn.core.files import GZIP_MAGIC, encoding_of, open_text

MAX_BYTES = 8 << 30
MAX_WORKBOOK_BYTES = 1 << 30  # unpacked; a worksheet is parsed whole
_SEPARATORS = ["\t", ",", ";", " "]

Row = tuple[int, list[str]]  # with its line number


@dataclass(frozen=True)
class TextRows:
    path: Path
    encoding: str
    separator: str

    def __iter__(self) -> Iterator[Row]:
        """Those that are not blank."""
        with open_text(self.path, self.encoding) as file:
            lines = (
                (line.strip().replace("\t", " ") + "\n" for line in file)
                if self.separator == " "
                else file
            )
            reader = csv.reader(lines, delimiter=self.separator, skipinitialspace=True)
            line = width = 0
            try:
                for cells in reader:
                    if reader.line_num > line + 1 and any(
                        cell.count(self.separator) >= max(width, 1) for cell in cells
                    ):
                        raise csv.Error(
                            f"a quote that opens on line {line + 1:,} swallows the rows below"
                        )
                    line, width = reader.line_num, max(width, len(cells) - 1)
                    if any(map(str.strip, cells)):
                        yield line, cells
            except csv.Error as error:
                raise InputError(
                    f"{self.path}, line {reader.line_num:,}: {error}. Close its quotes."
                ) from error

    def regular(self, below: int, width: int, places: list[int]) -> pd.DataFrame | None:
        """Some columns of the lines under a header, by Arrow, which is several times as fast.

        None unless the text is UTF-8 and every line is one row of `width` cells.
        """
        if self.encoding != "utf_8":
            return None
        names, columns = list(map(str, places)), list(map(str, range(width)))
        with open(self.path, "rb") as file:
            compression = "gzip" if file.read(2) == GZIP_MAGIC else None
        try:
            table = pyarrow.csv.open_csv(
                pa.input_stream(self.path, compression),
                pyarrow.csv.ReadOptions(column_names=columns, skip_rows=below, use_threads=False),
                pyarrow.csv.ParseOptions(
                    delimiter=self.separator, quote_char=False, ignore_empty_lines=False
                ),
                pyarrow.csv.ConvertOptions(
                    include_columns=names, column_types=dict.fromkeys(names, pa.string())
                ),
            ).read_all()
        except pa.ArrowInvalid, OSError:
            return None
        cells = (
            table.to_pandas()
            .set_axis(places, axis=1)
            .set_axis(below + 1 + pd.RangeIndex(len(table)))
        )
        for place in places:
            cells[place] = (
                cells[place].str.strip().str.replace(r'^"([^"]*)"$', r"\1", regex=True).str.strip()
            )
            if cells[place].str.contains('"', regex=False).any():
                return None
        return cells


@dataclass(frozen=True)
class Worksheet:
    sheet: CalamineSheet

    def __iter__(self) -> Iterator[Row]:
        for line, cells in enumerate(self.sheet.iter_rows() if self.sheet.height else [], 1):
            if any(cell != "" for cell in cells):
                yield line, list(map(_as_text, cells))


def _as_text(cell: object) -> str:
    if isinstance(cell, float) and cell.is_integer():
        return str(int(cell))
    return cell.isoformat() if isinstance(cell, date) else str(cell)


def readings(path: Path) -> Iterator[TextRows | Worksheet]:
    """The file's rows as each worksheet, or as each separator, gives them."""
    if path.stat().st_size > MAX_BYTES:
        raise InputError(
            f"{path} is over the limit of 8 GiB for a table. Keep only the columns that are used."
        )
    if path.suffix.lower() == ".numbers":
        raise InputError(f"{path} is in a format that is not read. Save it as .xlsx or CSV UTF-8.")
    if path.suffix.lower() in (".xlsx", ".xlsm", ".xls", ".ods"):
        yield from _worksheets(path)
    else:
        encoding = encoding_of(path)
        yield from (TextRows(path, encoding, separator) for separator in _SEPARATORS)


def _worksheets(path: Path) -> Iterator[Worksheet]:
    try:
        if path.suffix.lower() != ".xls":
            with ZipFile(path) as parts:
                if (
                    max((part.file_size for part in parts.infolist()), default=0)
                    > MAX_WORKBOOK_BYTES
                ):
                    raise InputError(
                        f"{path} unpacks to over the limit of 1 GiB for a worksheet. Save it as CSV UTF-8."
                    )
        book = CalamineWorkbook.from_path(path)
        for name in book.sheet_names:
            yield Worksheet(book.get_sheet_by_name(name, load_merged_cells=False))
    except (BadZipFile, CalamineError) as error:
        raise InputError(
            f"{path} is no Excel workbook that can be read ({error}). Save it again as .xlsx."
        ) from error
