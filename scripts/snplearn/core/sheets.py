"""Tables that users write: text with any common separator, or Excel, every cell kept as text."""

import csv
import io
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path
from zipfile import BadZipFile

import pandas as pd

from snplearn.core.errors import InputError, examples

MISSING_WORDS = ["", "na", "n/a", "#n/a", "nan", "null", "."]
MAX_ROWS = 5_000_000
MAX_BYTES = 2 << 30
_SEPARATORS = ["\t", ",", ";", " "]
_HEADER_WITHIN = 20  # rows, to allow for a title

Row = tuple[int, list[str]]


@dataclass(frozen=True)
class Sheet:
    path: Path
    cells: pd.DataFrame  # indexed by line number

    def has(self, name: str) -> bool:
        return any(_fold(column) == _fold(name) for column in self.cells)

    def column(self, name: str, setting: str) -> "pd.Series[str]":
        """The column that the config key `setting` names. Letter case matters only in a tie."""
        names = list(self.cells.columns)
        found = [i for i, column in enumerate(names) if column == name]
        found = found or [i for i, column in enumerate(names) if _fold(column) == _fold(name)]
        if not found:
            raise _no_such_column(self.path, name, setting, names)
        if len(found) > 1:
            raise InputError(f"{self.path} has {len(found)} columns named {name!r}. Rename one.")
        return self.cells.iloc[:, found[0]]

    def numbers(self, name: str, setting: str) -> "pd.Series[float]":
        """A column of numbers, with NaN for missing."""
        cells = self.column(name, setting)
        values = as_numbers(cells)
        stray = cells[values.isna() & ~is_missing(cells)]
        if not stray.empty:
            raise self.fault(
                stray.index[0],
                f"{stray.iloc[0]!r} in column {name!r} is not a number. "
                "Write numbers like 71.5, and leave unknown values blank or NA.",
            )
        return values

    def fault(self, line: int, problem: str) -> InputError:
        return InputError(f"{self.path}, line {line:,}: {problem}")


def read_sheet(path: str | Path, key: str | None, setting: str, most_rows: int = MAX_ROWS) -> Sheet:
    """Read the table whose header holds the column `key`, which the config key `setting` names.

    With no key, the header is the first row that is as wide as the one below it.
    """
    path = Path(path)
    if path.stat().st_size > MAX_BYTES:
        raise InputError(
            f"{path} is over the limit of 2 GiB for a table. Keep only the columns that are used."
        )
    firsts: list[list[str]] = [[]]
    for rows in _readings(path):
        top = list(islice(rows, _HEADER_WITHIN))
        for index, (_, header) in enumerate(top):
            below = top[index + 1 :]
            fits = (
                _fold(key) in map(_fold, header)
                if key
                else bool(below) and _width(header) >= _width(below[0][1]) - 1
            )
            if _width(header) > 1 and fits:
                return Sheet(path, _cells(path, header, chain(below, rows), most_rows))
        firsts += [cells for _, cells in top[:1]]
    raise _no_such_column(
        path,
        key or "of IDs",
        setting,
        next((cells for cells in firsts if len(cells) > 1), firsts[-1]),
    )


def _readings(path: Path) -> Iterator[Iterator[Row]]:
    """The file's rows as each worksheet, or as each separator, gives them."""
    if path.suffix.lower() in (".xls", ".ods", ".numbers"):
        raise InputError(f"{path} is in a format that is not read. Save it as .xlsx or CSV UTF-8.")
    if path.suffix.lower() in (".xlsx", ".xlsm"):
        yield from _worksheets(path)
        return
    text = read_text(path)
    yield from (_rows(path, text, separator) for separator in _SEPARATORS)


def _worksheets(path: Path) -> Iterator[Iterator[Row]]:
    try:
        sheets = pd.read_excel(
            path, None, header=None, dtype=str, na_filter=False, engine="openpyxl"
        )
    except (BadZipFile, KeyError, ValueError, SyntaxError, OSError) as error:
        raise InputError(
            f"{path} is no Excel workbook that can be read ({error}). Save it again as .xlsx."
        ) from error
    for sheet in sheets.values():
        rows = enumerate(
            ([cell.strip() for cell in row] for row in sheet.fillna("").to_numpy()), start=1
        )
        yield (row for row in rows if any(row[1]))


def _width(cells: list[str]) -> int:
    return sum(map(bool, cells))


def read_text(path: str | Path) -> str:
    try:
        return Path(path).read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object[: error.start].count(b"\n") + 1
        raise InputError(
            f"{path}, line {line:,}, is not UTF-8 text. Save it as UTF-8 (in Excel, CSV UTF-8)."
        ) from error


def is_missing(cells: "pd.Series[str]") -> "pd.Series[bool]":
    return cells.str.lower().isin(MISSING_WORDS)


def as_numbers(cells: "pd.Series[str]") -> "pd.Series[float]":
    """NaN where a cell is no plain number."""
    plain = cells.str.replace("\u2212", "-")
    plain = plain.where(
        plain.str.fullmatch(r"[-+]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]{1,2})?")
    )
    return plain.str.removeprefix("+").astype("float64[pyarrow]").astype(float)


def _fold(name: str) -> str:
    return name.lstrip("#").strip().casefold()


def _no_such_column(path: Path, name: str, setting: str, found: list[str]) -> InputError:
    return InputError(
        f"{setting}: {path} has no column {name!r}. Its columns are {examples(found, 60) or 'none'}."
    )


def _rows(path: Path, text: str, separator: str) -> Iterator[Row]:
    if separator == " ":
        text = "\n".join(line.strip().replace("\t", " ") for line in text.split("\n"))
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
    line = width = 0
    try:
        for row in reader:
            cells = [cell.strip() for cell in row]
            if reader.line_num > line + 1 and any(
                cell.count(separator) >= max(width, 1) for cell in cells
            ):
                raise csv.Error(f"a quote that opens on line {line + 1:,} swallows the rows below")
            line, width = reader.line_num, max(width, len(cells) - 1)
            if any(cells):
                yield reader.line_num, cells
    except csv.Error as error:
        raise InputError(f"{path}, line {reader.line_num:,}: {error}. Close its quotes.") from error


def _cells(path: Path, header: list[str], rows: Iterator[Row], most_rows: int) -> pd.DataFrame:
    while not header[-1]:
        header.pop()
    body = dict(islice(rows, most_rows + 1))
    if len(body) > most_rows:
        raise InputError(f"{path} has more rows than the limit of {most_rows:,}.")
    if all(
        len(cells) == len(header) + 1 and cells[0].isdigit() and cells[-1]
        for cells in body.values()
    ):
        header = ["", *header]  # R's write.table gives its row numbers no heading
    for line, cells in body.items():
        if len(cells) < len(header) or any(cells[len(header) :]):
            raise InputError(
                f"{path}, line {line:,}, has {len(cells)} cells under a header of {len(header)}. "
                "Give every row one cell per column, with NA for unknown values and no row names."
            )
    table = [cells[: len(header)] for cells in body.values()]
    return pd.DataFrame(table, index=list(body), columns=header, dtype="str")
