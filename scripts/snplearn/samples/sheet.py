"""The user's table with a row per person, or per visit."""

import copy
import logging
from collections.abc import Collection, Iterable

import pandas as pd

from snplearn.core.cells import as_numbers, is_among, is_missing, unlisted_codes
from snplearn.core.errors import InputError, examples
from snplearn.core.sheets import read_sheet
from snplearn.core.tables import is_in
from snplearn.samples.settings import SheetSettings
from snplearn.samples.visits import Visits

log = logging.getLogger(__name__)


class SampleSheet:
    """The table that the config's `phenotypes` section describes. Columns come keyed by sample.

    Of several visits, a column gives the first or the last that has a value.
    """

    def __init__(
        self,
        settings: SheetSettings,
        genotyped: Collection[str] = (),
        columns: Iterable[str | None] = (),
    ) -> None:
        """The `genotyped` IDs show if they are of the form FID_IID. Naming `columns` spares a pass."""
        self.settings = settings
        self.sheet = read_sheet(settings.file, settings.id, "phenotypes.id")
        own = [
            settings.id,
            "FID",
            settings.sex,
            "sex",
            "gender",
            settings.visit.order if settings.visit else None,
        ]
        self.sheet.load([*own, *settings.cohort, *columns])
        ids = self.sheet.column(settings.id, "phenotypes.id")
        for line in ids.index[ids == ""]:
            raise self.sheet.fault(line, "the ID is blank. Fill it in or remove the row.")
        if self.sheet.has("FID"):
            joined, known = (
                self.sheet.column("FID", "phenotypes.id") + "_" + ids,
                pd.Index(genotyped),
            )
            ids = joined if is_in(known, joined).sum() > is_in(known, ids).sum() else ids
        self.visits = Visits(
            self.sheet, ids, settings.visit.order if settings.visit else None, settings.missing
        )
        self.take = settings.visit.take if settings.visit else "last"
        self.ids = ids.drop_duplicates()
        self._lines: pd.Series[int] | None = None

    def at(self, lines: pd.Series[int]) -> SampleSheet:
        """The sheet at one visit of each person. A blank there takes their value if it never varies."""
        narrowed = copy.copy(self)
        narrowed._lines = lines
        return narrowed

    def _by_person(self, values: pd.Series) -> pd.Series:
        if self._lines is None or not self.settings.visit:
            return values[self.visits.lines(values, self.take)].set_axis(self.ids)
        own = values.groupby(self.visits.ids)
        filled = values.fillna(own.transform("first").where(own.transform("nunique") == 1))
        return filled[self._lines].set_axis(self.ids)

    def fault_at(self, wrong: pd.Series[bool], problem: str) -> InputError:
        """An error that names the first line of the first person who is `wrong`."""
        return self.sheet.fault(self.ids.index[wrong.to_numpy()][0], problem)

    def is_unknown(self, cells: pd.Series[str]) -> pd.Series[bool]:
        """Blank, a usual mark, or one of the codes in `phenotypes.missing`."""
        return is_missing(cells) | is_among(cells, self.settings.missing)

    def labels_by_line(self, name: str, setting: str) -> pd.Series[str]:
        """With NaN for missing. Spellings that differ only in case merge. `setting` is the config key."""
        cells = self.sheet.column(name, setting)
        whole = cells.str.replace(r"^(-?\d+)\.0+$", r"\1", regex=True)
        labels = whole.groupby(whole.str.casefold()).transform("min")
        return labels.mask(self.is_unknown(cells) | (as_numbers(cells) == -9))

    def numbers_by_line(self, name: str, setting: str) -> pd.Series[float]:
        """-9, PLINK's missing code, is missing if no other number is negative."""
        cells = self.sheet.column(name, setting).rename(name)
        values = self.sheet.numbers(cells.mask(self.is_unknown(cells), "")).rename(name)
        if (values == -9).any() and not (values[values != -9] < 0).any():
            log.warning(f"{self.sheet.path}: -9 in column {name!r} is read as missing.")
            values = values.mask(values == -9)
        if codes := unlisted_codes(values):
            raise self.sheet.fault(
                values.index[values.isin(codes)][0],
                f"column {name!r} holds {examples(f'{code:g}' for code in codes)}, far from its "
                "other values. "
                "List codes for unknown in `phenotypes.missing`, or correct the value.",
            )
        return values

    def text(self, name: str, setting: str) -> pd.Series[str]:
        return self._by_person(self.labels_by_line(name, setting))

    def numbers(self, name: str, setting: str) -> pd.Series[float]:
        return self._by_person(self.numbers_by_line(name, setting))

    def cohort(self) -> pd.Series[str]:
        """The crossed cohort columns. With none, everyone is in the cohort `all`."""
        columns = [self.text(name, "phenotypes.cohort") for name in self.settings.cohort]
        if not columns:
            return pd.Series("all", index=self.ids, dtype="str")
        first, *others = (column.fillna("unknown") for column in columns)
        return first.str.cat(others, sep=" / ") if others else first

    def sex(self) -> pd.Series[str] | None:
        name = self.settings.sex or next(filter(self.sheet.has, ["sex", "gender"]), None)
        return self.text(name, "phenotypes.sex") if name else None
