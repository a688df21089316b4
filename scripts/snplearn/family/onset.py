"""The onset curves by copies of e4, how e4 is inherited, and the risk factors."""

import numpy as np
import yaml

from snplearn.core.arrays import Floats
from snplearn.core.paths import RESOURCES

PARAMETERS = yaml.safe_load((RESOURCES / "family/parameters.yaml").read_text())
CURVES = np.array([PARAMETERS[name] for name in ("ceiling", "rate", "midpoint")])
FACTORS: dict[str, dict[str, list[float]]] = PARAMETERS["factors"]
LAST_AGE = 95

_PASSES = np.array([[1, 0], [0.5, 0.5], [0, 1]])  # by a parent's copies: no e4, e4
# The chance of a child's copies, by the father's, the mother's and its own.
TRANSMISSION = np.array([[np.convolve(father, mother) for mother in _PASSES] for father in _PASSES])


def hardy_weinberg(frequency: float) -> Floats:
    return np.convolve([1 - frequency, frequency], [1 - frequency, frequency])


def log_risk_by(age: Floats, curves: Floats = CURVES) -> Floats:
    """The Gompertz curves, which broadcast over the last axis of `age`."""
    ceiling, rate, midpoint = curves
    values: Floats = np.log(ceiling) - np.exp(-rate * (age - midpoint))
    return values


def log_survival(age: Floats, hazard: Floats | float) -> Floats:
    """The log probability of staying unaffected to `age`, with the hazard multiplied."""
    values: Floats = hazard * np.log1p(-np.exp(log_risk_by(age)))
    return values


def log_onset_density(age: Floats, hazard: Floats) -> Floats:
    _, rate, midpoint = CURVES
    plain = log_risk_by(age) + np.log(rate) - rate * (age - midpoint)
    values: Floats = np.log(hazard) + plain + log_survival(age, hazard - 1)
    return values


def multipliers(factor: str, mode: str) -> dict[str, float]:
    """The hazard multiplier of each level. In the default mode they average 1 over the population."""
    prevalence, ratio, paper = np.array(list(FACTORS[factor].values())).T
    values = paper if mode == "paper" else ratio / np.average(ratio, weights=prevalence)
    return dict(zip(FACTORS[factor], values, strict=True))
