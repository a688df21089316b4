"""One person's genotype odds and risk curves, as tables and in plain words."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from snplearn.core.errors import InputError
from snplearn.family import mendel, onset
from snplearn.family.hazard import USUAL_AGE
from snplearn.family.inheritance import Inheritance
from snplearn.family.paper import Paper
from snplearn.family.pedigree import UNKNOWN, Pedigree, parse_pedigree
from snplearn.family.settings import FamilySettings

MODES: dict[str, type[Inheritance] | type[Paper]] = {"default": Inheritance, "paper": Paper}
AGES = np.arange(45, onset.LAST_AGE + 1)
CURVES = {"population": "Population", "genetic": "Genetic", "with_factors": "With risk factors"}
CHANCES = ["p0", "p1", "p2"]
EARLY_ONSET = 60
NOT_A_TEST = "This is a research estimate, not a clinical test. It cannot say who will fall ill."


@dataclass(frozen=True)
class Outlook:
    """The risk of a subject who is well, beside that of anyone of their age and sex."""

    age: float  # by which
    own: float
    population: float


@dataclass(frozen=True)
class Assessment:
    genotypes: pd.DataFrame  # person, p0, p1, p2
    risk: pd.DataFrame  # age and CURVES
    headline: Outlook | None
    ten_years: Outlook | None  # if that is not the headline
    steps: list[tuple[str, float]]  # the headline's risk as each thing that is known is added
    apoe: str
    notes: list[str]

    @property
    def sentences(self) -> list[str]:
        texts = [
            f"The risk of onset {when} is {in_100(each.own)}, against {in_100(each.population)} "
            "in the population."
            for each, words in (
                (self.headline, "by age {:.0f}"),
                (self.ten_years, "in the next 10 years"),
            )
            if each
            for when in [words.format(each.age)]
        ]
        if self.steps:
            texts.append(
                f"What moved it: {'; '.join(f'with {name}, {in_100(risk)}' for name, risk in self.steps)}."
            )
        return [*texts, *filter(None, [self.apoe]), *self.notes, NOT_A_TEST]


def assess(pedigree: Pedigree, settings: FamilySettings) -> Assessment:
    people, subject = pedigree.people, pedigree.row_of(settings.subject)
    person, model = people.iloc[subject], MODES[settings.mode](pedigree, settings)
    genotypes = people[["person"]].join(pd.DataFrame(model.genotypes(subject), columns=CHANCES))
    # The paper's curves run from birth, whatever the subject's age.
    now = person["age"] if person["affected"] == 0 and settings.mode != "paper" else np.nan
    horizons = np.array([np.fmax(USUAL_AGE, now + 10), np.nan_to_num(now + 10)])
    curves = pd.DataFrame(model.curves(subject, np.r_[AGES, horizons]))
    risk, ahead = (
        pd.concat([pd.Series(AGES, name="age"), curves[: len(AGES)]], axis=1),
        curves[len(AGES) :],
    )
    headline, soon = map(Outlook, horizons, ahead["with_factors"], ahead["population"], strict=True)
    apoe = "" if settings.incidence else _apoe_sentence(person, genotypes.loc[subject, CHANCES])
    notes = []
    if not settings.incidence and ((people["affected"] == 1) & (people["age"] < EARLY_ONSET)).any():
        notes.append(
            f"An onset before {EARLY_ONSET} may be early-onset disease, which this model does not "
            "cover. Genetic counselling can advise on that."
        )
    if person["affected"] == 1:
        risk[list(CURVES)] = np.nan
        return Assessment(
            genotypes,
            risk,
            None,
            None,
            [],
            apoe,
            ["No risk is given for a person who is already affected.", *notes],
        )
    steps = _steps(pedigree, subject, settings, headline, ahead["genetic"].iloc[0])
    notes.insert(0, "These are the risks of someone who lives to that age.")
    return Assessment(
        genotypes, risk, headline, soon if 0 < soon.age < headline.age else None, steps, apoe, notes
    )


def _steps(
    pedigree: Pedigree, subject: int, settings: FamilySettings, headline: Outlook, genetic: float
) -> list[tuple[str, float]]:
    person, alone = pedigree.people.iloc[subject], pedigree.among([subject])

    def risk_of(own: Pedigree) -> float:
        return float(
            MODES[settings.mode](own, settings).curves(0, np.array([headline.age]))["genetic"][0]
        )

    steps = []
    if person["apoe"] != UNKNOWN and not settings.incidence:
        steps.append(
            (
                f"APOE {mendel.GENOTYPES[person['apoe']]}",
                risk_of(alone.with_columns(polygenic=np.nan)),
            )
        )
    if pd.notna(person["polygenic"]) and settings.mode != "paper":
        steps.append(("the polygenic score", risk_of(alone)))
    relatives = pedigree.people.drop(index=subject)
    if relatives[["affected", "e4", "polygenic"]].notna().any(axis=None):
        steps.append(("the family's history", genetic))
    if person[list(onset.FACTORS)].notna().any() and not settings.incidence:
        steps.append(("the other risk factors", headline.own))
    return steps


def _apoe_sentence(person: pd.Series, chances: pd.Series[float]) -> str:
    what = "APOE is a gene whose form e4 raises the risk, and whose form e2 lowers it."
    if person["apoe"] != UNKNOWN:
        return f"{what} The test found {mendel.GENOTYPES[person['apoe']]}."
    none, one, two = map(percent, chances)
    return f"{what} The chance of no APOE e4 is {none}, of one copy {one}, and of two copies {two}."


def genotypes_by_onset(settings: FamilySettings) -> pd.DataFrame:
    """What a relative's age at onset alone says of their genotype."""
    cells = pd.DataFrame({"person": AGES, "affected": 1, "age": AGES})
    alone = parse_pedigree(cells, lambda *parts: InputError(parts), "")
    model = MODES[settings.mode](alone, settings)
    return pd.DataFrame(model.genotypes(None), columns=CHANCES).assign(age=AGES)


def percent(share: float) -> str:
    if 0 < share < 0.005:
        return "under 1%"
    return "over 99%" if 0.995 <= share < 1 - 1e-12 else f"{share:.0%}"


def in_100(share: float) -> str:
    return f"{percent(max(share, 1e-9)).removesuffix('%')} in 100"
