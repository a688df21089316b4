"""What `snplearn init` proposes from a phenotype table. The user takes up or leaves each proposal."""

import json
import re

import pandas as pd

from snplearn.core.cells import as_numbers, is_missing
from snplearn.core.errors import examples
from snplearn.core.sheets import Sheet

MOST_STATUS_VALUES = 6
SAMPLED_CELLS = 3_000_000
MOST_PROPOSED = 8  # quantitative traits
_TIME = re.compile(r"(?i)onset|age(?![a-z])|^age|time|years|follow|surv")
_ORDER = re.compile(r"(?i)date|vis|vnum|month")
_NO_TRAIT = re.compile(r"(?i)id$|^pc\d+$|site|batch|sex|gender|apoe|race|eth|marr")


class Columns:
    """A table's columns, sorted by what each could be."""

    def __init__(self, sheet: Sheet, samples: pd.Series[str]) -> None:
        columns = {
            str(name): cells
            for name, cells in sheet.head(SAMPLED_CELLS // len(sheet.names)).items()
            if name
        }
        self.names = list(columns)
        self.id = max(
            columns,
            key=lambda name: (samples.isin(columns[name]).sum(), name.upper().lstrip("#") == "IID"),
        )
        self.has_visits = bool(columns[self.id].duplicated().any())
        known = {
            name: cells[~is_missing(cells) & (cells != "-9")]
            for name, cells in columns.items()
            if name != self.id
        }
        levels = {name: cells.value_counts().index for name, cells in known.items()}
        self.statuses = {
            name: values for name, values in levels.items() if 1 < len(values) <= MOST_STATUS_VALUES
        }
        numeric = [
            name
            for name, cells in known.items()
            if len(levels[name]) > MOST_STATUS_VALUES and as_numbers(cells).notna().mean() > 0.5
        ]
        times = [name for name in numeric if _TIME.search(name)]
        self.times = sorted(
            times, key=lambda name: -len(known[name])
        )  # those with no event need one too
        self.orders = sorted(
            filter(_ORDER.search, known), key=lambda name: "date" not in name.lower()
        )
        self.values = [
            name
            for name in numeric
            if name not in times + self.orders and not _NO_TRAIT.search(name)
        ]

    def traits(self, status: str | None, case: str | None, control: str | None) -> str:
        """The lines of a `traits` section, with one or more of each kind that the table could hold."""
        status = status or next(
            (name for name in self.statuses if not _NO_TRAIT.search(name)), None
        )
        classes = f"case: {_quoted(case)}, control: {_quoted(control)}"
        entries = {}
        if status:
            listed = (
                f" # its values: {examples(self.statuses[status], 12)}"
                if status in self.statuses and not case
                else ""
            )
            entries["status"] = f"{{status: {_quoted(status)}, {classes}}}{listed}"
        for name in self.values[:MOST_PROPOSED]:
            key = re.sub("[^a-z0-9]+", "_", name.lower()).strip("_")
            entries[
                key
                if key[:1].isalpha() and key not in (*entries, "onset")
                else f"trait_{len(entries)}"
            ] = f"{{value: {_quoted(name)}}}"
        if status and self.times:
            entries["onset"] = (
                f"{{time: {_quoted(self.times[0])}, event: {_quoted(status)}, {classes}}}"
            )
        return "".join(f"#   {name}: {entry}\n" for name, entry in entries.items())


def _quoted(text: str | None) -> str:
    return json.dumps(text, ensure_ascii=False) if text else "FILL_IN"
