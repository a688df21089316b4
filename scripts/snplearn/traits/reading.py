"""A trait's columns of the phenotype table."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from snplearn.core.cells import as_numbers, is_among
from snplearn.core.errors import InputError, examples
from snplearn.samples.sheet import SampleSheet
from snplearn.traits.kinds import CASE_CONTROL, QUANTITATIVE, TIME_TO_EVENT
from snplearn.traits.settings import TraitSettings

OTHER_STATUS = "is neither case nor control"


class Reading(NamedTuple):
    table: pd.DataFrame  # by sample: the kind's columns, and the `reason` where there is no trait
    sheet: SampleSheet  # at the visit whose covariates go with it


def read_trait_of(genotyped: pd.Series[str], settings: TraitSettings) -> Reading:
    return read_trait(SampleSheet(settings.sheet, genotyped, settings.used_columns), settings)


def read_trait(sheet: SampleSheet, settings: TraitSettings) -> Reading:
    readers = {CASE_CONTROL: _status, QUANTITATIVE: _value, TIME_TO_EVENT: _time_to_event}
    table, lines = readers[settings.kind](sheet, settings)
    return Reading(table.set_axis(sheet.ids), sheet.at(lines))


def _status(sheet: SampleSheet, settings: TraitSettings) -> tuple[pd.DataFrame, pd.Series[int]]:
    """A person whose chosen visit has a third status is left out, whatever they had before."""
    table, labels = _classes(sheet, settings, "status", needs_controls=True)
    lines = sheet.visits.lines(labels, sheet.take)
    return table.loc[lines], lines


def _value(sheet: SampleSheet, settings: TraitSettings) -> tuple[pd.DataFrame, pd.Series[int]]:
    name, key = settings.column("value"), f"{settings.key}.value"
    values = sheet.numbers_by_line(name, key)
    lines = sheet.visits.lines(values, sheet.take)
    table = values[lines].to_frame("value")
    levels = table["value"].dropna().drop_duplicates().map("{:g}".format)
    if len(levels) < 3:
        problem = {
            0: "has no numbers. Name another column.",
            1: f"is {examples(levels)} for everyone, so there is nothing to study. Name another column.",
            2: f"has only the values {examples(levels)}. Give it as a `status`, with `case` and `control`.",
        }
        raise InputError(f"{key}: column {name!r} of {sheet.sheet.path} {problem[len(levels)]}")
    return table.assign(reason=_reasons(table["value"].isna(), "no value")), lines


def _time_to_event(
    sheet: SampleSheet, settings: TraitSettings
) -> tuple[pd.DataFrame, pd.Series[int]]:
    """The first visit as a case ends it, or else the last as a control. Entry is from the first."""
    table = _classes(sheet, settings, "event", needs_controls=False)[0]
    for key in ("time", "entry")[: 1 + bool(settings.columns.entry)]:
        name = settings.column(key)
        table[key] = sheet.numbers_by_line(name, f"{settings.key}.{key}")
        for line in table.index[table[key] < 0]:
            raise sheet.sheet.fault(
                line,
                f"the time {table.at[line, key]:g} in column {name!r} is negative. Correct it, "
                "or list it in `phenotypes.missing`.",
            )
    table["reason"] = table["reason"].fillna(_reasons(table["time"].isna(), "no time"))
    times = table["time"].where(table["reason"].isna()).rename(settings.columns.time)
    start, last = (sheet.visits.lines(times, take) for take in ("first", "last"))
    # A first visit as a case counts even with no time, or the person would pass for a control.
    is_case = table["event"] == 1
    onset = sheet.visits.lines(times.fillna(np.inf).where(is_case), "first")
    ends = table.loc[onset.where(is_case.groupby(sheet.visits.ids).any(), last)]
    if not settings.columns.entry:
        return ends.assign(entry=np.nan), start

    entry = sheet.at(start).numbers(settings.column("entry"), f"{settings.key}.entry")
    ends = ends.assign(entry=entry.to_numpy())
    for line in ends.index[ends["reason"].isna() & (ends["entry"] > ends["time"])]:
        raise sheet.sheet.fault(
            line,
            f"entry at {ends.at[line, 'entry']:g} (column {settings.columns.entry!r}) is after the exit at "
            f"{ends.at[line, 'time']:g} (column {settings.columns.time!r}). Both must be on one scale, such "
            "as age. Leave the time blank for a person whose event came before they entered.",
        )
    reason = ends["reason"].fillna(_reasons(ends["entry"].isna(), "no time of entry"))
    return ends.assign(
        reason=reason.fillna(_reasons(ends["entry"] == ends["time"], "no time at risk"))
    ), start


def _reasons(applies: pd.Series[bool], reason: str) -> pd.Series[str]:
    return pd.Series(reason, applies.index, "str").where(applies)


def _classes(
    sheet: SampleSheet, settings: TraitSettings, key: str, needs_controls: bool
) -> tuple[pd.DataFrame, pd.Series[str]]:
    """By line: 1, 0 or NaN under `key` with the `reason`, and the label that decided it."""
    name = settings.column(key)
    cells = sheet.sheet.column(name, f"{settings.key}.{key}")
    listed = {"case": settings.columns.case or [], "control": settings.columns.control or []}
    is_case, is_control = (is_among(cells, words) for words in listed.values())
    known = is_case | is_control
    unknown = (sheet.is_unknown(cells) | (as_numbers(cells) == -9)) & ~known
    # A time to event needs no controls, but a misspelt one would silently drop them all.
    found = {
        "case": is_case.any(),
        "control": is_control.any() or not (needs_controls or (~known & ~unknown).any()),
    }
    for which in (which for which, is_found in found.items() if not is_found):
        counts = ", ".join(f"{v!r} ({n:,})" for v, n in cells.value_counts().head(12).items())
        raise InputError(
            f"{settings.key}.{which}: no row of {sheet.sheet.path} has {examples(listed[which])} in column "
            f"{name!r}{', so there are no events' * (key == 'event' and which == 'case')}. "
            f"The values there are {counts or 'none'}."
        )
    if (is_case & is_control).any():
        raise InputError(f"{settings.key}.case and {settings.key}.control name the same status.")
    reason = ("status " + cells + f" {OTHER_STATUS}").mask(unknown, "no status").mask(known)
    labels = cells.str.casefold().mask(is_case, "case").mask(is_control, "control").mask(unknown)
    return pd.DataFrame({key: is_case.astype(float).where(known), "reason": reason}), labels
