"""The published parameters: the onset curves by copies of e4, and the risk factors."""

import numpy as np
import yaml

from snplearn.core.arrays import Floats
from snplearn.core.paths import RESOURCES

PARAMETERS = yaml.safe_load((RESOURCES / "family/parameters.yaml").read_text())
CURVES = np.array([PARAMETERS[name] for name in ("ceiling", "rate", "midpoint")])
FACTORS: dict[str, dict[str, list[float]]] = PARAMETERS["factors"]
LAST_AGE = 95


def log_risk_by(age: Floats, curves: Floats = CURVES) -> Floats:
    """The Gompertz curves, which broadcast over the last axis of `age`."""
    ceiling, rate, midpoint = curves
    values: Floats = np.log(ceiling) - np.exp(-rate * (age - midpoint))
    return values


def multipliers(factor: str, mode: str) -> dict[str, float]:
    """The hazard multiplier of each level. In the default mode they average 1 over the population."""
    prevalence, ratio, paper = np.array(list(FACTORS[factor].values())).T
    values = paper if mode == "paper" else ratio / np.average(ratio, weights=prevalence)
    return dict(zip(FACTORS[factor], values, strict=True))
