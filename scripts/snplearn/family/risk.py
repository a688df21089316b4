"""One person's genotype odds and risk curves, as tables and in plain words."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from snplearn.core.errors import InputError
from snplearn.family import onset
from snplearn.family.exact import Exact
from snplearn.family.paper import Paper
from snplearn.family.pedigree import Pedigree, parse_pedigree
from snplearn.family.settings import FamilySettings

MODES: dict[str, type[Exact] | type[Paper]] = {"default": Exact, "paper": Paper}
AGES = np.arange(45, onset.LAST_AGE + 1)
CURVES = {"population": "Population", "genetic": "Genetic", "with_factors": "With risk factors"}
CHANCES = ["p0", "p1", "p2"]
EARLY_ONSET = 60
NOT_A_TEST = "This is a research estimate, not a clinical test. It cannot say who will fall ill."


@dataclass(frozen=True)
class Assessment:
    genotypes: pd.DataFrame  # person, p0, p1, p2
    risk: pd.DataFrame  # age and CURVES
    sentences: list[str]


def assess(pedigree: Pedigree, settings: FamilySettings) -> Assessment:
    people, subject = pedigree.people, pedigree.row_of(settings.subject)
    model = MODES[settings.mode](pedigree, settings)
    genotypes = people[["person"]].join(pd.DataFrame(model.genotypes(subject), columns=CHANCES))
    risk = pd.DataFrame({"age": AGES} | model.curves(subject, AGES.astype(float)))
    none, one, two = map(percent, genotypes.loc[subject, CHANCES])
    sentences = [f"The chance of no APOE e4 is {none}, of one copy {one}, and of two copies {two}."]
    if people.at[subject, "affected"] == 1:
        risk[list(CURVES)] = np.nan
        sentences.append("No risk is given for a person who is already affected.")
    elif not (ahead := risk[risk["population"] > 0]).empty:
        age, population, genetic, whole = ahead.iloc[
            -1 if ahead["age"].min() > 85 else ahead["age"].searchsorted(85)
        ]
        sentences.append(
            f"The risk of onset by age {age:.0f} is {percent(whole)}, or {percent(genetic)} from family "
            f"history and APOE alone. In the population it is {percent(population)}."
        )
    else:
        sentences.append(f"The curves end at age {onset.LAST_AGE}, so no further risk is given.")
    if ((people["affected"] == 1) & (people["age"] < EARLY_ONSET)).any():
        sentences.append(
            f"An onset before {EARLY_ONSET} may be early-onset disease, which this model does not "
            "cover. Genetic counselling can advise on that."
        )
    return Assessment(genotypes, risk, [*sentences, NOT_A_TEST])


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
