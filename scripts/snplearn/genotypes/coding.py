"""Genotypes as two uncorrelated numbers: the dosage, and what heterozygosity adds to it."""

from typing import NamedTuple

import numpy as np

from snplearn.arrays import Array, Dosages, Floats
from snplearn.genotypes.matrix import centred, mean_dosage


class Coding(NamedTuple):
    """Learnt on training people. Both codes are centred there, and are 0 for a missing call."""

    mean: Floats
    het_mean: Floats
    het_slope: Floats

    @classmethod
    def learn(cls, dosages: Dosages) -> "Coding":
        mean, het = mean_dosage(dosages), _heterozygous(dosages)
        additive = centred(dosages, mean)
        spread = np.maximum(np.einsum("ij,ij->i", additive, additive), 1e-6)
        return cls(mean, mean_dosage(het), np.nansum(additive * het, axis=1) / spread)

    @classmethod
    def saved_in(cls, weights: dict[str, Array]) -> "Coding":
        return cls(*(weights[name] for name in cls._fields))

    def encode(self, dosages: Dosages) -> tuple[Dosages, Dosages]:
        """The additive and the dominance code, each (variants, people)."""
        additive = centred(dosages, self.mean)
        het = centred(_heterozygous(dosages), self.het_mean)
        return additive, het - self.het_slope[:, None] * additive


def _heterozygous(dosages: Dosages) -> Dosages:
    het: Dosages = 1 - np.abs(np.rint(dosages) - 1)
    return het
