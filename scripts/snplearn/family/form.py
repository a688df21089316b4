"""The page's answers as a pedigree, with every mistake in them."""

import math
import re
from collections.abc import Mapping
from typing import NamedTuple

import pandas as pd

from snplearn.core.errors import InputError
from snplearn.family.mendel import GENOTYPES
from snplearn.family.onset import FACTORS
from snplearn.family.pedigree import OLDEST, Pedigree, parse_pedigree

YOU = "you"
MOST_ADDED = 40
YOUNGEST_SUBJECT, YOUNGEST_PARENT, YOUNGEST_ONSET = 18, 14, 30


class Kind(NamedTuple):
    label: str
    father: str = ""
    mother: str = ""


ANCESTORS = {
    "father": Kind("Father", "fathers_father", "fathers_mother"),
    "mother": Kind("Mother", "mothers_father", "mothers_mother"),
    "fathers_father": Kind("Father's father"),
    "fathers_mother": Kind("Father's mother"),
    "mothers_father": Kind("Mother's father"),
    "mothers_mother": Kind("Mother's mother"),
}
# Each can be added many times, as sibling1, sibling2 and so on.
ADDED = {
    "sibling": Kind("Brother or sister", "father", "mother"),
    "fathers_child": Kind("Half-sibling through your father", "father", ""),
    "mothers_child": Kind("Half-sibling through your mother", "", "mother"),
    "fathers_sibling": Kind(
        "Aunt or uncle on your father's side", "fathers_father", "fathers_mother"
    ),
    "mothers_sibling": Kind(
        "Aunt or uncle on your mother's side", "mothers_father", "mothers_mother"
    ),
}
CHOICES = {"affected": ["yes", "no"], "sex": ["female", "male"], "apoe": GENOTYPES}
CHOICES |= {factor: list(levels) for factor, levels in FACTORS.items()}


class Answers:
    """A field is named for its person and its column, as in father_age."""

    def __init__(self, form: Mapping[str, str]) -> None:
        added = (re.fullmatch(rf"(({'|'.join(ADDED)})\d{{1,4}})_affected", field) for field in form)
        self.kinds = {YOU: Kind("You", "father", "mother")} | ANCESTORS
        self.kinds |= {each[1]: ADDED[each[2]] for each in list(filter(None, added))[:MOST_ADDED]}
        self.cells = {
            name: {column: form.get(f"{name}_{column}", "").strip() for column in ["age", *CHOICES]}
            for name in self.kinds
        }
        self.cells[YOU]["affected"] = "no"
        for name in ANCESTORS:
            self.cells[name]["sex"] = "male" if name.endswith("father") else "female"
        self.errors = {
            f"{name}_{column}": problem
            for name, own in self.cells.items()
            for column, problem in _problems(name, own).items()
        }

    def pedigree(self) -> Pedigree:
        rows = (
            {"person": name, "father": kind.father, "mother": kind.mother} | self.cells[name]
            for name, kind in self.kinds.items()
        )
        return parse_pedigree(pd.DataFrame(rows), lambda *parts: InputError(parts), "The form")


def _problems(name: str, cells: dict[str, str]) -> dict[str, str]:
    problems = {
        column: "Choose one from the list."
        for column, choices in CHOICES.items()
        if cells[column] not in ("", *choices)
    }
    age = (
        float(cells["age"].replace(",", "."))
        if re.fullmatch(r"[0-9]{1,3}([.,][0-9]+)?", cells["age"])
        else math.nan
    )
    if name == YOU:
        least, wanted = YOUNGEST_SUBJECT, "your age"
    elif cells["affected"] == "yes":
        least, wanted = YOUNGEST_ONSET, "the age when it began, or your best guess"
    else:
        least, wanted = YOUNGEST_PARENT * (name in ANCESTORS), "their age now or at death"
    if not cells["affected"]:
        return problems | (
            {"affected": "Say whether they had it, or clear the age."} if cells["age"] else {}
        )
    if least <= age <= OLDEST:
        cells["age"] = str(age)
        return problems
    return problems | {"age": f"Enter {wanted}, as a number from {least} to {OLDEST}."}
