"""Genotypes as the inputs of the convolutional networks."""

import numpy as np

from snplearn.core.arrays import Array, Floats
from snplearn.stats.coding import Coding
from snplearn.traits.trait import Trait

EVEN_WEIGHT, CAUSAL_WEIGHT = 4, 16


def encode(values: Array, coding: Coding, channels: int) -> Array:
    """(channels, variants, people): centred dosage, then what heterozygosity adds to it."""
    return np.stack(coding.encode(values)[:channels])


def code_chi2(codes: Array, trait: Trait, offset: Floats) -> Floats:
    """Each code's chi-square against the trait, by the score test."""
    error = trait.residual(offset).astype(np.float32)
    chi2: Floats = (codes @ error) ** 2 / (np.vecdot(codes, codes) * error.var() + 1)
    return chi2


def emphasis(chance: Floats, inputs: int) -> Floats:
    """The scale of an input, from its chance of being causal.

    A few hundred people cannot otherwise teach a network which of its many inputs matter.
    """
    return np.sqrt(EVEN_WEIGHT / inputs + CAUSAL_WEIGHT * chance).astype(np.float32)
