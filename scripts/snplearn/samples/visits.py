"""The rows of a table in the order of each person's visits."""

import pandas as pd

from snplearn.core.cells import as_numbers, is_among, is_missing
from snplearn.core.errors import InputError
from snplearn.core.sheets import Sheet

_SETTING = "phenotypes.visit.order"
_DATES = ["ISO8601", "%d.%m.%Y", "%d%b%Y", "%d %b %Y", "%d %B %Y"]
_DATES += [f"{day}{year}" for day in ("%m/%d/", "%d/%m/", "%d-%b-") for year in ("%Y", "%y")]


class Visits:
    """`ids` is the sheet's column of them. With no `order` column, each person has one row."""

    def __init__(
        self, sheet: Sheet, ids: pd.Series[str], order: str | None, missing: list[str]
    ) -> None:
        self._sheet, self.ids, self._order = sheet, ids, order
        if order:
            cells = sheet.column(order, _SETTING)
            self._rank = self._ranks(cells.mask(is_among(cells, missing), ""))
            return
        for line, sample in ids[ids.duplicated()].items():
            raise sheet.fault(
                line,
                f"the ID {sample!r} is on line {ids.index[ids == sample][0]:,} too. Keep one. "
                "If the rows are visits, set phenotypes.visit.order to the column of their dates.",
            )

    def _ranks(self, cells: pd.Series[str]) -> pd.Series[float]:
        known = cells[~is_missing(cells)]
        readings = [as_numbers(known)]
        readings += [
            pd.to_datetime(known, format=form, errors="coerce", utc=True) for form in _DATES
        ]
        best = max(readings, key=pd.Series.count)
        for line in best.index[best.isna()]:
            raise self._sheet.fault(
                line,
                f"{cells[line]!r} in column {self._order!r} cannot order the visits. Write all of "
                "them as numbers, or as dates like 2019-03-28.",
            )
        whole = (each for each in readings if each.notna().all())
        first, *others = (each.groupby(self.ids).rank(method="min") for each in whole)
        if any(not first.equals(each) for each in others):
            raise InputError(
                f"{_SETTING}: the dates in column {self._order!r} of {self._sheet.path} could start "
                "with the day or with the month. Write them like 2019-03-28."
            )
        return first.reindex(cells.index)

    def lines(self, values: pd.Series, take: str) -> pd.Series[int]:
        """By person: their `first` or `last` line that has a value, or else any of theirs."""
        lines = self.ids.index.to_series()
        if not self._order:
            return lines.set_axis(self.ids)
        known = values.notna()
        rank = self._rank.where(known) * (1 if take == "first" else -1)
        best = rank.groupby(self.ids).transform("min")
        # A row with no date could be the one, as could another on the same date.
        rivals = values[known & ~(rank > best)]
        for line in rivals.index[rivals != rivals.groupby(self.ids).transform("first")]:
            raise self._sheet.fault(
                line,
                f"{self._order!r} does not show which visit of {self.ids[line]!r} is the {take}, and "
                f"they differ in {values.name!r}. Fill it in, or remove a row.",
            )
        return (
            lines[rivals.index]
            .groupby(self.ids)
            .first()
            .combine_first(lines.groupby(self.ids).first())
            .astype(int)
            .reindex(self.ids.unique())
        )
