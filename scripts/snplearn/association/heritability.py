"""SNP heritability: by Haseman-Elston regression in many people, and by REML in few."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.sparse import csr_array
from scipy.special import ndtri

from snplearn.association.mixture_regression import MixtureRegression
from snplearn.core.arrays import Array, Floats

PROBES = 15  # with the trait, they fill one pass
_GRID = np.linspace(0, 0.99, 199)


class Heritability(NamedTuple):
    h2: float
    standard_error: float

    def on_liability_scale(self, case_share: float, prevalence: float) -> "Heritability":
        """Lee et al. 2011."""
        density = np.exp(-(ndtri(prevalence) ** 2) / 2) / np.sqrt(2 * np.pi)
        factor = (prevalence * (1 - prevalence) / density) ** 2 / (case_share * (1 - case_share))
        return Heritability(factor * self.h2, factor * self.standard_error)


def heritability_shares(frequency: Floats, alpha: float = -0.25) -> Floats:
    """Each variant's expected share, which goes as [f(1 - f)]^(1 + alpha)."""
    shares: Floats = (frequency * (1 - frequency)) ** (1 + alpha)
    return shares / float(shares.sum())


class Moments(NamedTuple):
    heritability: Heritability
    marginal: Floats  # each variant's product with the trait
    self_kinship: Floats  # each person's, roughly; 1 on average


def haseman_elston(
    regression: MixtureRegression, shares: Floats, probes: Array, relatives: csr_array | None = None
) -> Moments:
    """Regress the products of two people's traits on their kinship, whose size random `probes` measure.

    `probes` are (people, PROBES) signs. The `relatives` get a term of their own, so that what
    families share besides their genes is not counted.
    """
    matrix, trait = regression.matrix, regression.trait
    products = matrix.times(np.c_[trait, probes])
    marginal, probes = products[:, 0].astype(float), matrix.project(probes)
    images = matrix.scores(shares[:, None] * products[:, 1:])
    diagonal = max(float(shares @ matrix.squares) / matrix.freedom, 1e-9)
    # Probing K less its diagonal has far less noise than probing K and subtracting.
    others, excess = images - diagonal * probes, shares @ marginal**2 - diagonal * len(trait)
    if relatives is not None and relatives.nnz:
        close = matrix.project(relatives @ probes)
        slope = np.vdot(others, close) / max(np.vdot(close, close), 1e-9)
        others, excess = others - slope * close, excess - slope * trait @ (relatives @ trait)
    spread = max(float(np.square(others, dtype=float).sum()) / PROBES, 1e-9)
    h2 = float(diagonal * excess / spread)
    error = np.sqrt(2 * diagonal**2 / spread + 4 * np.clip(h2, 0, 1) / len(trait))
    own = np.mean(images * probes, axis=1)
    return Moments(Heritability(h2, float(error)), marginal, own / max(own.mean(), 1e-9))


def reml(kinship: Floats, trait: Floats, basis: Floats) -> Heritability:
    """`kinship` and `trait` have the orthonormal covariates `basis` regressed out."""
    # The covariates' directions take the eigenvalue -1, which sorts them first.
    sizes, vectors = np.linalg.eigh(kinship - basis @ basis.T)
    sizes, squares = sizes[basis.shape[1] :].clip(0), (trait @ vectors[:, basis.shape[1] :]) ** 2
    variances = _GRID[:, None] * (sizes - 1) + 1
    deviance = np.log(variances).sum(axis=1) + len(sizes) * np.log(
        (squares / variances).sum(axis=1)
    )
    best = deviance.argmin()
    information = len(sizes) * np.var((sizes - 1) / variances[best]) / 2
    return Heritability(float(_GRID[best]), float(max(information, 1e-9) ** -0.5))


def heritability_table(
    found: Heritability, case_share: float, prevalence: float | None
) -> pd.DataFrame:
    liability = found.on_liability_scale(case_share, prevalence or np.nan)
    names = ["h2", "standard_error", "prevalence", "h2_liability", "standard_error_liability"]
    return pd.DataFrame([[*found, prevalence, *liability]], columns=names, dtype=float)
