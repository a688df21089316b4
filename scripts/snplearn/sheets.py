"""Tables that users write: any common separator, every cell kept as text."""

import csv
import io
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from snplearn.errors import InputError, examples

MISSING_WORDS = ["", "na", "n/a", "#n/a", "nan", "null", "."]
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


def read_sheet(path: str | Path, key: str, setting: str) -> Sheet:
    """Read the table whose header holds the column `key`, which the config key `setting` names."""
    path = Path(path)
    text = read_text(path)
    for separator in _SEPARATORS:
        rows = _rows(path, text, separator)
        for _, (_, header) in zip(range(_HEADER_WITHIN), rows, strict=False):
            if len(header) > 1 and _fold(key) in map(_fold, header):
                return Sheet(path, _cells(path, header, rows))
    firsts = [next(_rows(path, text, separator), (0, []))[1] for separator in _SEPARATORS[:3]]
    widest = max(firsts, key=len)
    raise _no_such_column(path, key, setting, widest if len(widest) != 1 else widest[0].split())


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
    try:
        for row in reader:
            cells = [cell.strip() for cell in row]
            if any(cells):
                yield reader.line_num, cells
    except csv.Error as error:
        raise InputError(f"{path}, line {reader.line_num:,}: {error}. Close its quotes.") from error


def _cells(path: Path, header: list[str], rows: Iterator[Row]) -> pd.DataFrame:
    while not header[-1]:
        header.pop()
    body = dict(rows)
    for line, cells in body.items():
        if len(cells) < len(header) or any(cells[len(header) :]):
            raise InputError(
                f"{path}, line {line:,}, has {len(cells)} cells under a header of {len(header)}. "
                "Give every row one cell per column, with NA for unknown values and no row names."
            )
    table = [cells[: len(header)] for cells in body.values()]
    return pd.DataFrame(table, index=list(body), columns=header, dtype="str")
