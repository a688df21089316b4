"""Lists of sample IDs, as people and PLINK write them."""

import logging
import re
from pathlib import Path

import pandas as pd

from snplearn.core.errors import InputError, examples
from snplearn.core.files import read_text

log = logging.getLogger(__name__)

_CELLS = re.compile(r"[,;\t]")
_COMMENT = re.compile(r"(^|[\s,;])#.*")


def read_ids(path: str | Path, genotyped: pd.DataFrame) -> set[str]:
    """The IDs in a file, which `genotyped` (sample, family) helps to tell from notes and family IDs."""
    known = set(genotyped["sample"])
    lines = {number: line.strip() for number, line in enumerate(read_text(path).split("\n"), 1)}
    lines = {number: line for number, line in lines.items() if line}
    header = next((number for number, line in lines.items() if _is_header(line, known)), None)
    rows = {
        number: row
        for number, line in lines.items()
        if number > (header or 0) and (row := _row(line, known))
    }
    joined = {"_".join(row[:2]) for row in rows.values()}
    if len(joined & known) > len(
        known.intersection(word for row in rows.values() for word in row[:2])
    ):
        ids = joined  # as PLINK names samples in a VCF
    elif header and len(names := _row(lines[header].lstrip("#").upper(), set())) > 1:
        ids = _column(path, rows, names.index("IID"))
    elif _has_family_ids(rows, known):
        _require_families(path, rows, genotyped)
        ids = _column(path, rows, 1)
    else:
        ids = {each for number, row in rows.items() for each in _ids_in(path, number, row, known)}
    if ids and not ids & known:
        raise InputError(
            f"No ID in {path} matches a genotyped sample. It has {examples(sorted(ids), 3)}; "
            f"the genotypes have {examples(sorted(known), 3)}. Write one ID per line."
        )
    if unknown := sorted(ids - known):
        log.warning(
            f"{len(unknown):,} of the IDs in {path} are not genotyped: {examples(unknown)}."
        )
    return ids


def _is_header(line: str, known: set[str]) -> bool:
    names = _row(line.lstrip("#").upper(), set())
    return "IID" in names and "IID" not in known and (line[0] != "#" or names[0] in ("FID", "IID"))


def _row(line: str, known: set[str]) -> list[str]:
    """A line's words, without any comment. A known ID stays whole, whatever it holds."""
    words = []
    for cell in [line] if line.strip('"') in known else _CELLS.split(line):
        bare = _COMMENT.sub("", cell)
        whole = [text for text in (cell.strip(' "'), bare.strip(' "')) if text in known]
        words += whole[:1] or [word.strip('"') for word in bare.split()]
        if bare != cell and cell.strip(' "') not in known:
            break
    return words


def _has_family_ids(rows: dict[int, list[str]], known: set[str]) -> bool:
    """Whether the rows start as those of a .fam do, and are not just several IDs to a line."""
    widths = [len(row) for row in rows.values()] or [0]
    if min(widths) < 2 or (max(widths) > 2 and all(map(known.issuperset, rows.values()))):
        return False
    return any(row[1] in known for row in rows.values())


def _require_families(
    path: str | Path, rows: dict[int, list[str]], genotyped: pd.DataFrame
) -> None:
    """A first word that is another sample's ID must be this sample's family, or it may be listed too."""
    family = dict(zip(genotyped["sample"], genotyped["family"], strict=True))
    for number, (first, sample, *_) in rows.items():
        if first in family and first not in (sample, family.get(sample, first)):
            raise _ambiguous(path, number, [first, sample])


def _column(path: str | Path, rows: dict[int, list[str]], place: int) -> set[str]:
    for number, row in rows.items():
        if len(row) <= place:
            raise InputError(
                f"{path}, line {number:,}, has nothing under IID. Fill it in or remove it."
            )
    return {row[place] for row in rows.values()}


def _ids_in(path: str | Path, number: int, row: list[str], known: set[str]) -> list[str]:
    """The IDs in a line that is all IDs, or one ID and a note."""
    if known.issuperset(row):
        return row
    if known.intersection(row[1:]):
        raise _ambiguous(path, number, row)
    return row[:1]


def _ambiguous(path: str | Path, number: int, row: list[str]) -> InputError:
    return InputError(
        f"{path}, line {number:,}: it is not clear which of {examples(row)} are listed. Write one "
        "ID per line with # before any note, or start the file with the header #FID IID."
    )
