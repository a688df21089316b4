"""SNP heritability: by Haseman-Elston regression in many people, and by REML in few."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.sparse import csr_array
from scipy.special import ndtri

from snplearn.association.standardised import Standardised
from snplearn.core.arrays import Array, Floats
from snplearn.traits.trait import Trait

PROBES = 15  # with the trait, they fill one pass
_GRID = np.linspace(0, 0.99, 199)


class Heritability(NamedTuple):
    h2: float
    standard_error: float

    def on_liability_scale(self, case_share: float, prevalence: float) -> Heritability:
        factor = liability_factor(case_share, prevalence)
        return Heritability(factor * self.h2, factor * self.standard_error)


def liability_factor(case_share: float, prevalence: float) -> float:
    """From a share of the variance in status to one of the liability (Lee et al. 2011)."""
    density = np.exp(-(ndtri(prevalence) ** 2) / 2) / np.sqrt(2 * np.pi)
    return float((prevalence * (1 - prevalence) / density) ** 2 / (case_share * (1 - case_share)))


def heritability_shares(frequency: Floats, alpha: float = -0.25) -> Floats:
    """Each variant's expected share, which goes as [f(1 - f)]^(1 + alpha)."""
    shares: Floats = (frequency * (1 - frequency)) ** (1 + alpha)
    return shares / float(shares.sum())


class Moments(NamedTuple):
    heritability: Heritability
    marginal: Floats  # each variant's product with the trait
    self_kinship: Floats  # each person's, roughly; 1 on average


def haseman_elston(
    matrix: Standardised,
    traits: Array,
    shares: Floats,
    probes: Array,
    relatives: csr_array | None = None,
) -> list[Moments]:
    """Regress the products of two people's traits on their kinship, whose size random `probes` measure.

    `traits` are (people, k) and of variance 1, and `probes` are (people, PROBES) signs. The `relatives`
    get a term of their own, so that what families share besides their genes is not counted.
    """
    columns = matrix.project(np.c_[probes, traits])
    products = matrix.times(columns)
    shares = shares / max(float(shares @ matrix.squares) / matrix.freedom, 1e-9)
    images = matrix.scores(shares[:, None] * products)
    relatives = csr_array((len(traits),) * 2) if relatives is None else relatives
    # Probing K less its diagonal has far less noise than probing K and subtracting.
    others, close = (images - columns).astype(float), matrix.project(relatives @ columns)
    size = max(float(np.square(close[:, :PROBES], dtype=float).sum()), 1e-9)
    overlap = np.vdot(others[:, :PROBES], close[:, :PROBES]) / size
    others -= overlap * close
    spread = max(float(np.square(others[:, :PROBES]).sum()) / PROBES, 1e-9)
    own = np.mean(images[:, :PROBES] * columns[:, :PROBES], axis=1)
    # The probes tell one ancestry's from another's, but not one person's.
    own -= matrix.project(own)
    image = others[:, PROBES:]
    h2 = np.vecdot(traits.T, image.T) / spread

    # That is a quadratic form, whose variance follows from the trait's own covariance (Zhou 2017).
    genetic = h2.clip(0, 1)
    among_relatives = np.vecdot(traits.T, close.T[PROBES:]) * PROBES / size
    shared = (among_relatives - genetic * overlap).clip(0)
    variance = (1 - genetic) * np.square(image).sum(axis=0) + genetic * (
        shares @ matrix.times(image) ** 2
    )
    variance += shared * np.vecdot(image.T, (relatives @ image).T).clip(0)
    return [
        Moments(
            Heritability(float(value), float(error)),
            marginal.astype(float),
            own / max(own.mean(), 1e-9),
        )
        for value, error, marginal in zip(
            h2, np.sqrt(2 * variance) / spread, products.T[PROBES:], strict=True
        )
    ]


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


def heritability_table(found: Heritability, trait: Trait, prevalence: float | None) -> pd.DataFrame:
    if not trait.kind.has_cases:
        return pd.DataFrame([found])
    liability = found.on_liability_scale(float(trait.values.mean()), prevalence or np.nan)
    names = ["h2", "standard_error", "prevalence", "h2_liability", "standard_error_liability"]
    return pd.DataFrame([[*found, prevalence, *liability]], columns=names, dtype=float)
