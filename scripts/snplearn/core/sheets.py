"""Tables that users write. Every cell is kept as text, and only the columns that are asked for are held."""

import logging
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import dropwhile, islice
from pathlib import Path

import pandas as pd

from snplearn.core.cells import as_numbers, is_missing, top_coded_ages
from snplearn.core.errors import InputError, examples
from snplearn.core.rows import Row, TextRows, Worksheet, readings

log = logging.getLogger(__name__)

MAX_ROWS = 5_000_000
_HEADER_WITHIN = 100  # rows that are no comments, to allow for a title
_SAMPLED_ROWS = 100
_CELLS_AT_ONCE = 1 << 20


class Sheet:
    """Columns are indexed by line number."""

    def __init__(self, path: Path, rows: TextRows | Worksheet, header: Row, most_rows: int) -> None:
        self.path, self._rows, self._most_rows = path, rows, most_rows
        self._header_line = header[0]
        self.names = [name.strip() for name in header[1]]
        while not self.names[-1]:
            self.names.pop()
        first = [cells for _, cells in islice(self._below_header(), _SAMPLED_ROWS)]
        width = len(self.names)
        if first and all(
            len(cells) == width + 1 and cells[0].isdigit() and cells[-1] for cells in first
        ):
            self.names.insert(0, "")  # R's write.table gives its row numbers no heading
        elif (
            isinstance(rows, TextRows)
            and rows.separator == "\t"
            and first
            and all(len(cells) < width == len(" ".join(cells).split()) for cells in first)
        ):
            self._rows = replace(rows, separator=" ")
        self._row_width = (
            len(first[0]) if first and not self._is_separated_by(" ") else len(self.names)
        )
        self._columns: dict[int, pd.Series[str]] = {}
        self._lines: pd.Index | None = None

    def has(self, name: str) -> bool:
        return bool(self._places(name))

    def load(self, names: Iterable[str | None]) -> None:
        """Read, in one pass, those of these columns that the table has."""
        places = {place for name in names if name for place in self._places(name)}
        if wanted := sorted(places - self._columns.keys()):
            cells = self._read_regular(wanted)
            cells = self._read(wanted, self._most_rows + 1) if cells is None else cells
            if len(cells) > self._most_rows:
                raise InputError(
                    f"{self.path} has more rows than the limit of {self._most_rows:,}."
                )
            self._lines = cells.index
            self._columns |= {place: cells[place].rename(self.names[place]) for place in wanted}

    def head(self, rows: int) -> pd.DataFrame:
        """Every column of the first rows."""
        return self._read(list(range(len(self.names))), rows).set_axis(self.names, axis=1)

    def column(self, name: str, setting: str) -> pd.Series[str]:
        """The column that the config key `setting` names."""
        if not (found := self._places(name)):
            raise _no_such_column(self.path, name, setting, self.names)
        if len(found) > 1:
            raise InputError(f"{self.path} has {len(found)} columns named {name!r}. Rename one.")
        self.load([name])
        return self._columns[found[0]]

    def numbers(self, cells: pd.Series[str]) -> pd.Series[float]:
        """A column's numbers, with NaN for missing."""
        values = as_numbers(cells, decimal_commas=self._is_separated_by(";"))
        words = cells[values.isna() & ~is_missing(cells)]
        ages = top_coded_ages(words)
        for line, word in words[ages.isna()].items():
            raise self.fault(
                line,
                f"{word!r} in column {cells.name!r} is not a number. Write numbers like 71.5, and leave "
                "unknown values blank or NA.",
            )
        if len(ages):
            log.warning(
                f"{self.path}: {len(ages):,} ages like {words.iloc[0]!r} in column {cells.name!r} "
                f"are read as {ages.iloc[0]:g}."
            )
        return values.fillna(ages)

    def fault(self, line: int, problem: str) -> InputError:
        return InputError(f"{self.path}, line {line:,}: {problem}")

    def _places(self, name: str) -> list[int]:
        """Letter case matters only in a tie."""
        found = [place for place, column in enumerate(self.names) if column == name]
        return found or [
            place for place, column in enumerate(self.names) if _fold(column) == _fold(name)
        ]

    def _is_separated_by(self, separator: str) -> bool:
        return isinstance(self._rows, TextRows) and self._rows.separator == separator

    def _below_header(self) -> Iterator[Row]:
        return dropwhile(lambda row: row[0] <= self._header_line, self._rows)

    def _read_regular(self, places: list[int]) -> pd.DataFrame | None:
        width = len(self.names)
        if not isinstance(self._rows, TextRows) or self._row_width < width:
            return None
        surplus = list(range(width, self._row_width))
        cells = self._rows.regular(self._header_line, self._row_width, places + surplus)
        if cells is None or (cells[surplus] != "").any(axis=None):
            return None
        if self._lines is not None:
            return cells.loc[self._lines]
        # Only the whole row shows whether it is blank.
        return cells if (cells != "").any(axis=1).all() else None

    def _read(self, places: list[int], most: int) -> pd.DataFrame:
        width, is_tabbed = len(self.names), self._is_separated_by("\t")

        def chosen(line: int, cells: list[str]) -> Row:
            if is_tabbed and len(cells) == 1 and len(cells[0].split()) == width:
                cells = cells[0].split()
            if len(cells) < width or any(map(str.strip, cells[width:])):
                raise InputError(
                    f"{self.path}, line {line:,}, has {len(cells)} cells under a header of {width}. "
                    "Give every row one cell per column, with NA for unknown values and no row names."
                )
            return line, [cells[place].strip() for place in places]

        rows = (chosen(*row) for row in islice(self._below_header(), most))
        parts = [pd.DataFrame(index=pd.Index([], dtype=int), columns=places, dtype="str")]
        while part := dict(islice(rows, _CELLS_AT_ONCE // len(places) + 1)):
            parts.append(pd.DataFrame(list(part.values()), list(part), places, "str"))
        return pd.concat(parts)


def read_sheet(path: str | Path, key: str | None, setting: str, most_rows: int = MAX_ROWS) -> Sheet:
    """Open the table whose header holds the column `key`, which the config key `setting` names.

    With no key, the header is the first row that is no comment and is as wide as the one below it.
    """
    path = Path(path)
    firsts: list[list[str]] = [[]]
    faults: list[InputError] = []
    for rows in readings(path):
        if faults and isinstance(rows, TextRows) and rows.separator == " ":
            break  # spaces would take any table apart
        try:
            top = list(
                islice(
                    (row for row in rows if _has(row[1], key) or not _is_comment(row[1])),
                    _HEADER_WITHIN,
                )
            )
        except InputError as error:  # under the wrong separator, quotes can seem to be open
            faults.append(error)
            continue
        for (line, header), (_, below) in zip(top, [*top[1:], (0, [])], strict=False):
            fits = _has(header, key) if key else below and _width(header) >= _width(below) - 1
            if _width(header) > 1 and fits:
                return Sheet(path, rows, (line, header), most_rows)
        firsts += [cells for _, cells in top[:1]]
    for fault in faults:
        raise fault
    names = next((cells for cells in firsts if len(cells) > 1), firsts[-1])
    raise _no_such_column(path, key or "of IDs", setting, [name.strip() for name in names])


def _has(cells: list[str], key: str | None) -> bool:
    return bool(key and cells[0] != "#" and _fold(key) in map(_fold, cells))


def _is_comment(cells: list[str]) -> bool:
    """PLINK's header starts with # too, but as #FID or #IID."""
    return cells[0].startswith("#") and not cells[0][1:2].isalnum()


def _width(cells: list[str]) -> int:
    return sum(bool(cell.strip()) for cell in cells)


def _fold(name: str) -> str:
    return name.strip().lstrip("#").strip().casefold()


def _no_such_column(path: Path, name: str, setting: str, found: list[str]) -> InputError:
    return InputError(
        f"{setting}: {path} has no column {name!r}. Its columns are {examples(found, 60) or 'none'}."
    )
