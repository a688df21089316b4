"""Allele means, rounded so that a saved model says less of who trained it.

Thousands of exact means show whether a given genome was among them (Homer et al. 2008). They are
rounded on the arcsine scale, where the error is the same share of every variant's SD.
"""

import numpy as np

from snplearn.core.arrays import Array, Floats

FINEST = 100
ERROR_AT_ONE_LEVEL = 1.28  # in SDs of dosage: 2 sqrt(2) x (pi / 2) / sqrt(12)
SHIFT_IF_ALL_ABSENT = 0.05  # SD in log odds: all that a linear model's accuracy can lose
SEPARATION = 0.35  # of members from others, in SDs: an AUC of 0.6


def coarse_means(mean: Floats, levels: Array | int) -> Floats:
    """Each mean dosage, as the middle of one of `levels` bins from 0 to 2."""
    width = np.pi / 2 / levels
    level = np.minimum(np.arcsin(np.sqrt(mean.astype(float).clip(0, 2) / 2)) // width, levels - 1)
    coarse: Floats = (2 * np.sin((level + 0.5) * width) ** 2).astype(np.float32)
    return coarse


def levels_for_effects(mean: Floats, effects: Floats) -> Array:
    """The fewest levels that keep a linear score's shift in bounds. Large effects take the most."""
    size = np.abs(effects) * np.sqrt((mean * (1 - mean / 2)).clip(0))
    levels = ERROR_AT_ONE_LEVEL * np.sqrt(size * size.sum()) / SHIFT_IF_ALL_ABSENT
    bounded: Array = np.ceil(levels).clip(4, FINEST)
    return bounded


def levels_for_size(variants: int, people: int) -> int:
    """The most levels that hide the people, down to the 8 that a network needs to centre its inputs."""
    needed_variance = (variants / people / SEPARATION**2 - 1) / people
    return int(np.clip(ERROR_AT_ONE_LEVEL / np.sqrt(max(needed_variance, 1e-9)), 8, FINEST))
