"""The phenotype table."""

import logging
from typing import Any

import pandas as pd

from snplearn.errors import InputError, examples
from snplearn.sheets import as_numbers, is_missing, read_sheet

log = logging.getLogger(__name__)


OTHER_STATUS = "is neither case nor control"


class Phenotypes:
    """The table that the config's `phenotypes` section describes. Columns come keyed by sample."""

    def __init__(self, settings: dict[str, Any]) -> None:
        self.settings = settings
        self.sheet = read_sheet(settings["file"], settings["id"], "phenotypes.id")
        self.ids = self.sheet.column(settings["id"], "phenotypes.id")
        for line in self.ids.index[self.ids == ""]:
            raise self.sheet.fault(line, "the ID is blank. Fill it in or remove the row.")
        for line, sample in self.ids[self.ids.duplicated()].items():
            first = self.ids.index[self.ids == sample][0]
            raise self.sheet.fault(line, f"the ID {sample!r} is on line {first:,} too. Keep one.")

    @classmethod
    def like(cls, study: dict[str, Any], own: dict[str, Any]) -> "Phenotypes":
        """Another cohort's table. It takes the study's settings, less the optional columns that it lacks."""
        table = cls(study | own)
        for key in ({"cohort", "covariates"} & study.keys()) - own.keys():
            table.settings[key] = list(filter(table.sheet.has, study[key]))
            if lacking := set(study[key]) - set(table.settings[key]):
                log.warning(f"{table.sheet.path} has no {examples(sorted(lacking))} to adjust for.")
        if not table.sheet.has(table.settings.get("sex", "")):
            table.settings.pop("sex", None)
        return table

    def text(self, name: str, setting: str) -> "pd.Series[str]":
        """A column of labels, with NaN for missing. Spellings that differ only in case merge."""
        cells = self.sheet.column(name, setting).set_axis(self.ids)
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

    def status(self) -> pd.DataFrame:
        """`status` (1, 0 or NaN), with the `reason` where there is none."""
        cells = self.sheet.column(self.settings["status"], "phenotypes.status").set_axis(self.ids)
        is_case, is_control = (self._has_status(cells, group) for group in ("case", "control"))
        if (is_case & is_control).any():
            raise InputError("phenotypes.case and phenotypes.control name the same status.")
        unknown = is_missing(cells) | (as_numbers(cells) == -9)
        reason = ("status " + cells + f" {OTHER_STATUS}").mask(unknown, "no status")
        known = is_case | is_control
        return pd.DataFrame(
            {"status": is_case.astype(float).where(known), "reason": reason.mask(known)}
        )

    def cohort(self) -> "pd.Series[str]":
        """The crossed cohort columns. With none, everyone is in the cohort `all`."""
        columns = [self.text(name, "phenotypes.cohort") for name in self.settings.get("cohort", [])]
        if not columns:
            return pd.Series("all", index=self.ids, dtype="str")
        first, *others = (column.fillna("unknown") for column in columns)
        return first.str.cat(others, sep=" / ") if others else first

    def sex(self) -> "pd.Series[str] | None":
        name = self.settings.get("sex") or next(filter(self.sheet.has, ["sex", "gender"]), None)
        return self.text(name, "phenotypes.sex") if name else None

    def _has_status(self, cells: "pd.Series[str]", group: str) -> "pd.Series[bool]":
        wanted = pd.Series(self.settings[group], dtype="str").str.strip()
        found = _folded(cells).isin(_folded(wanted))
        found |= as_numbers(cells).isin(as_numbers(wanted).dropna())
        if not found.any():
            counts = ", ".join(f"{v!r} ({n:,})" for v, n in cells.value_counts().head(12).items())
            raise InputError(
                f"phenotypes.{group}: no row of {self.sheet.path} has {examples(wanted)} in column "
                f"{self.settings['status']!r}. The values there are {counts or 'none'}."
            )
        return found


def _folded(words: "pd.Series[str]") -> "pd.Series[str]":
    return words.str.normalize("NFKC").str.casefold()
