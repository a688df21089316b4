"""A VCF record's dosages, from DS, HDS or GP. A haploid one is doubled, as a haploid call is."""

from typing import NamedTuple

import numpy as np
from numba import njit

from snplearn.core.arrays import MISSING, Array, Floats
from snplearn.genotypes.formats.fields import (
    COMMA,
    DOT,
    NO_ALLELE,
    Fault,
    ends_value,
    read_call,
    read_number,
    subfield,
)

ROUNDING = 1.002


class Places(NamedTuple):
    """Of keys in FORMAT, or -1."""

    gt: int
    ds: int
    hds: int
    gp: int


@njit(cache=True)
def read_dosages(text: Array, fields: Array, places: Places, record: Array) -> tuple[Fault, int]:
    """Overwrite the calls in `record` for each sample that has a dosage."""
    alts, samples = record.shape
    numbers, haploid = np.empty((alts + 1) * (alts + 2) // 2), np.zeros(samples, np.bool_)
    on_diploid_scale = False
    for sample in range(samples):
        field = fields[sample]
        ploidy = _called_ploidy(text, subfield(text, field, places.gt), alts)
        count = _read_list(text, subfield(text, field, places.ds), numbers)
        if count:
            if (
                count < 0
                or count > alts
                or (count < alts and not _has_gaps(text, subfield(text, field, places.ds)))
            ):
                return Fault.DOSAGE, sample
            for row in range(alts):
                dosage = numbers[row] if row < count else np.nan
                if dosage > 2 * ROUNDING:
                    return Fault.DOSAGE, sample
                record[row, sample] = MISSING if np.isnan(dosage) else min(dosage, 2.0)
            if not ploidy:
                ploidy = _read_list(text, subfield(text, field, places.hds), numbers) // alts
            if not ploidy:
                ploidy = 2 - (
                    _read_list(text, subfield(text, field, places.gp), numbers) == alts + 1
                )
            if ploidy == 1:
                haploid[sample] = True
                on_diploid_scale |= record[:, sample].max() > ROUNDING
            continue
        count = _read_list(text, subfield(text, field, places.hds), numbers)
        if count:
            is_sound = _from_haplotypes(numbers, count, record, sample)
        else:
            count = _read_list(text, subfield(text, field, places.gp), numbers)
            is_sound = not count or _from_probabilities(numbers, count, record, sample)
        if not is_sound:
            return Fault.DOSAGE, sample
    # Some tools have doubled a haploid DS already.
    if not on_diploid_scale:
        for person in np.flatnonzero(haploid):
            for row in range(alts):
                if record[row, person] > 0:
                    record[row, person] = min(2 * record[row, person], 2.0)
    return Fault.NONE, 0


@njit(cache=True, inline="always")
def _called_ploidy(text: Array, at: int, alts: int) -> int:
    """0 if there is no call to tell it."""
    if at < 0:
        return 0
    _, allele, _, ploidy = read_call(text, at, alts)
    return 0 if allele == NO_ALLELE and ploidy == 1 else ploidy


@njit(cache=True, inline="always")
def _read_list(text: Array, at: int, numbers: Floats) -> int:
    """How many numbers there are, without the dots that pad the list; -1 if it is no such list."""
    if at < 0:
        return 0
    count = 0
    for place in range(len(numbers)):
        numbers[place], end = read_number(text, at)
        if not np.isnan(numbers[place]):
            count = place + 1
        elif text[at] != DOT or end != at + 1:
            return -1
        if text[end] != COMMA:
            return count if ends_value(text, end) else -1
        at = end + 1
    return -1


@njit(cache=True)
def _has_gaps(text: Array, at: int) -> bool:
    """Whether a list ends in a dot."""
    while not ends_value(text, at):
        at += 1
    return bool(text[at - 1] == DOT)


@njit(cache=True, inline="always")
def _from_haplotypes(numbers: Floats, count: int, record: Array, sample: int) -> bool:
    alts = len(record)
    if count != alts and count != 2 * alts:
        return False
    for row in range(alts):
        first, last = numbers[row], numbers[count - alts + row]
        if max(first, last) > ROUNDING:
            return False
        record[row, sample] = MISSING if np.isnan(first + last) else min(first + last, 2.0)
    return True


@njit(cache=True, inline="always")
def _from_probabilities(numbers: Floats, count: int, record: Array, sample: int) -> bool:
    """Before VCF 4.3 they could be Phred-scaled. IMPUTE writes zeros for a missing call."""
    alts, total, is_phred = len(record), 0.0, False
    if count != alts + 1 and count != len(numbers):
        return False
    for place in range(count):
        is_phred |= numbers[place] > ROUNDING
    for place in range(count):
        numbers[place] = 10 ** (-numbers[place] / 10) if is_phred else numbers[place]
        total += numbers[place]
    for row in range(alts):
        record[row, sample] = 0 if total > 0 else MISSING
    place = 0
    for second in range(alts + 1 if total > 0 else 0):
        for first in range(second if count == alts + 1 else 0, second + 1):
            for allele in (first, second):
                if allele:
                    record[allele - 1, sample] = min(
                        record[allele - 1, sample] + numbers[place] / total, 2.0
                    )
            place += 1
    return not (total > 1.1 or (is_phred and total < 0.5))
