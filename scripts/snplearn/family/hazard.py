"""The hazard of onset: a baseline by age and sex, times APOE's ratio, times exp of a polygenic value."""

from pathlib import Path

import numpy as np
import pandas as pd

from snplearn.core.arrays import Array, Floats
from snplearn.core.errors import InputError
from snplearn.core.sheets import read_sheet
from snplearn.family import mendel
from snplearn.family.onset import FACTORS, LAST_AGE, PARAMETERS, multipliers
from snplearn.family.settings import FamilySettings

# A standard normal value, on a grid. Sums over it are exact to rounding, since all that is summed is smooth.
GRID = np.linspace(-5, 5, 21)
NORMAL = np.exp(-(GRID**2) / 2) / np.exp(-(GRID**2) / 2).sum()
USUAL_AGE = 85
_STEP = 0.25  # years
_AGES = np.arange(0, 131, _STEP)
_LEAST_RATE = 1e-9
_SETTING = "family_risk.incidence"


class Hazard:
    """Sexes run male, female. The baseline is what gives the population its incidence."""

    def __init__(self, settings: FamilySettings) -> None:
        self.sd, self._is_alzheimers = settings.polygenic_sd, not settings.incidence
        self.prior = mendel.hardy_weinberg(
            min(PARAMETERS["e2_frequency"], (1 - settings.e4_frequency) / 2), settings.e4_frequency
        )
        self.log_ratios = (
            np.log([PARAMETERS["apoe"][name] for name in mendel.GENOTYPES]) * self._is_alzheimers
        )
        rates = _read_rates(Path(settings.incidence)) if settings.incidence else _alzheimers_rates()
        self._population = np.cumsum(rates.clip(_LEAST_RATE), axis=1) * _STEP
        tried = np.linspace(-30, 12, 841)
        unaffected = self._survival(tried) @ self.prior
        self._log_baseline = np.array(
            [
                np.interp(np.log(each), np.log(-np.log(unaffected)), tried)
                for each in self._population
            ]
        )

    def cumulative(self, ages: Floats) -> Floats:
        """(..., sexes): the baseline's."""
        return np.exp(_at(ages, self._log_baseline))

    def rate(self, ages: Floats) -> Floats:
        return np.exp(
            _at(ages, np.log(np.gradient(np.exp(self._log_baseline), _STEP, axis=1).clip(1e-30)))
        )

    def log_factors(self, people: pd.DataFrame) -> Floats:
        """The log of each person's multipliers. A blank factor is 1."""
        ratios = [
            people[name].map(multipliers(name, "default")).astype(float).fillna(1)
            for name in FACTORS
        ]
        logs: Floats = np.log(ratios).sum(axis=0) * self._is_alzheimers
        return logs

    def attenuation(self, of_odds: bool) -> float:
        """A study's log ratio over the effect between otherwise equal people.

        A hazard ratio is taken to be beside APOE, and an odds ratio to be without it.
        """
        usual = np.log(self.cumulative(np.array(USUAL_AGE))).mean()
        well = self._survival(usual + np.array([-0.1, 0.1]))
        if of_odds:
            return float(np.diff(np.log(1 / (well @ self.prior) - 1))[0] / 0.2)
        slopes = np.diff(np.log(-np.log(well)), axis=0)[0] / 0.2
        return float(np.average(slopes, weights=self.prior * (1 - well[0])))

    def _survival(self, log_cumulative: Floats) -> Floats:
        """(..., genotypes)."""
        hazards = np.exp(log_cumulative[:, None, None] + self.log_ratios[:, None] + self.sd * GRID)
        unaffected: Floats = 1 + np.expm1(-hazards) @ NORMAL
        return unaffected.clip(1e-15, 1 - 1e-15)


def _at(ages: Floats, by_sex: Array) -> Floats:
    return np.stack([np.interp(ages, _AGES + _STEP, each) for each in by_sex], axis=-1)


def _alzheimers_rates() -> Floats:
    shape = 2 ** (np.minimum(_AGES + _STEP / 2, LAST_AGE) / PARAMETERS["doubling_years"])
    total = shape[(_AGES >= 50) & (_AGES < 85)].sum() * _STEP
    rates: Floats = -np.log1p(-np.array(PARAMETERS["risk_by_85"]))[:, None] * shape / total
    return rates


def _read_rates(path: Path) -> Floats:
    sheet = read_sheet(path, "age", _SETTING)
    table = pd.DataFrame(
        {name: sheet.numbers(sheet.column(name, _SETTING)) for name in ("age", "men", "women")}
    )
    is_sound = (table >= 0).all(axis=1) & (table.max(axis=1) < 1e5) & ~(table["age"].diff() <= 0)
    for line in table.index[~is_sound]:
        raise sheet.fault(
            line, "give rising ages, each with the new cases a year per 100,000 men and women."
        )
    rates = table[["men", "women"]].to_numpy().T
    if rates.max(initial=0) < 1:
        raise InputError(f"{path} has no rate of 1 or more. Give new cases a year per 100,000.")
    yearly: Floats = (
        np.pad(rates, ((0, 0), (1, 0)))[:, table["age"].searchsorted(_AGES, "right")] / 1e5
    )
    return yearly
