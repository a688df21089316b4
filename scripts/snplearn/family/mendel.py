"""How APOE is inherited: as its six genotypes, or as copies of e4."""

import numpy as np

from snplearn.core.arrays import Floats

ALLELES = ["e2", "e3", "e4"]
_PAIRS = [(first, second) for second in range(3) for first in range(second + 1)]
GENOTYPES = [f"{ALLELES[first]}/{ALLELES[second]}" for first, second in _PAIRS]
E4_COPIES = np.array([pair.count(2) for pair in _PAIRS])
AS_COPIES = np.eye(3)[E4_COPIES]  # sums chances of genotypes to those of copies

_GENOTYPE_OF = np.array(
    [[_PAIRS.index((min(a, b), max(a, b))) for b in range(3)] for a in range(3)]
)
_FORMED = np.eye(len(_PAIRS))[_GENOTYPE_OF]
_PASSED = np.eye(3)[np.array(_PAIRS)].mean(axis=1)
# The chance of a child's genotype, by the father's, the mother's and its own.
TRANSMISSION = np.einsum("fa,mb,abc->fmc", _PASSED, _PASSED, _FORMED)
_EACH_COUNT = np.unique(E4_COPIES, return_index=True)[1]
E4_TRANSMISSION = (TRANSMISSION @ AS_COPIES)[_EACH_COUNT][:, _EACH_COUNT]


def hardy_weinberg(e2: float, e4: float) -> Floats:
    frequencies = np.array([e2, 1 - e2 - e4, e4])
    chances: Floats = np.einsum("a,b,abc->c", frequencies, frequencies, _FORMED)
    return chances
