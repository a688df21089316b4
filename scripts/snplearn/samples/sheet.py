"""The user's table with a row per person."""

import logging

import pandas as pd

from snplearn.core.errors import InputError
from snplearn.core.sheets import as_numbers, is_missing, read_sheet
from snplearn.samples.settings import SheetSettings

log = logging.getLogger(__name__)


class SampleSheet:
    """The table that the config's `phenotypes` section describes. Columns come keyed by sample."""

    def __init__(self, settings: SheetSettings) -> None:
        self.settings = settings
        self.sheet = read_sheet(settings.file, settings.id, "phenotypes.id")
        self.ids = self.sheet.column(settings.id, "phenotypes.id")
        for line in self.ids.index[self.ids == ""]:
            raise self.sheet.fault(line, "the ID is blank. Fill it in or remove the row.")
        for line, sample in self.ids[self.ids.duplicated()].items():
            first = self.ids.index[self.ids == sample][0]
            raise self.sheet.fault(line, f"the ID {sample!r} is on line {first:,} too. Keep one.")

    def cells(self, name: str, setting: str) -> "pd.Series[str]":
        """A column as it was typed. `setting` is the config key that names it."""
        return self.sheet.column(name, setting).set_axis(self.ids)

    def fault_at(self, wrong: "pd.Series[bool]", problem: str) -> InputError:
        """An error that names the line of the first person who is `wrong`."""
        return self.sheet.fault(self.ids.index[wrong.to_numpy()][0], problem)

    def text(self, name: str, setting: str) -> "pd.Series[str]":
        """A column of labels, with NaN for missing. Spellings that differ only in case merge."""
        cells = self.cells(name, setting)
        numbers = as_numbers(cells)
        whole = cells.str.replace(r"^(-?\d+)\.0+$", r"\1", regex=True)
        labels = whole.groupby(whole.str.casefold()).transform("min")
        return labels.mask(is_missing(cells) | (numbers == -9))

    def numbers(self, name: str, setting: str) -> "pd.Series[float]":
        """A column of numbers. -9, PLINK's missing code, is missing if no other is negative."""
        values = self.sheet.numbers(name, setting).set_axis(self.ids)
        if (values == -9).any() and not (values[values != -9] < 0).any():
            log.warning(f"{self.sheet.path}: -9 in column {name!r} is read as missing.")
            return values.mask(values == -9)
        return values

    def cohort(self) -> "pd.Series[str]":
        """The crossed cohort columns. With none, everyone is in the cohort `all`."""
        columns = [self.text(name, "phenotypes.cohort") for name in self.settings.cohort]
        if not columns:
            return pd.Series("all", index=self.ids, dtype="str")
        first, *others = (column.fillna("unknown") for column in columns)
        return first.str.cat(others, sep=" / ") if others else first

    def sex(self) -> "pd.Series[str] | None":
        name = self.settings.sex or next(filter(self.sheet.has, ["sex", "gender"]), None)
        return self.text(name, "phenotypes.sex") if name else None
