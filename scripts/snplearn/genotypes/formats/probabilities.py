"""A BGEN variant's block of probabilities, in layout 2, as one allele's dosages."""

import numpy as np
from numba import njit

from snplearn.core.arrays import MISSING, Array

NO_CALL = 128  # a bit beside a person's ploidy


@njit(cache=True, nogil=True)
def decode(block: Array, allele: int, dosages: Array) -> None:
    """Fill in `dosages`. A haploid one is doubled."""
    people = len(dosages)
    if len(block) < people + 10 or block[:4].view(np.uint32)[0] != people:
        raise ValueError("it has another number of samples")
    alleles, fewest, most = block[4] + 256 * block[5], block[6], block[7]
    ploidy, data = block[8 : 8 + people], block[10 + people :]
    is_phased, bits = block[8 + people] > 0, int(block[9 + people])
    if most > 2 or not 0 < bits <= 32 or allele >= max(alleles, 2):
        raise ValueError("it has three or more alleles in a call, or is damaged")
    if alleles == 2 and fewest == 2 and bits == 8 and len(data) >= 2 * people:
        _two_alleles(data, 255, ploidy, is_phased, allele, dosages)
    elif alleles == 2 and fewest == 2 and bits == 16 and len(data) >= 4 * people:
        _two_alleles(data[: 4 * people].view(np.uint16), 65535, ploidy, is_phased, allele, dosages)
    else:
        _any_form(data, bits, ploidy, is_phased, alleles, allele, dosages)


@njit(cache=True, error_model="numpy")
def _two_alleles(
    data: Array, whole: int, ploidy: Array, is_phased: bool, allele: int, dosages: Array
) -> None:
    """The usual form, with vector instructions. Both numbers count toward the first allele."""
    weight, both = np.int32(1 if is_phased else 2), np.int32(2 * whole)
    base, sign = np.int32(both if allele else 0), np.int32(-1 if allele else 1)
    for person in range(len(dosages)):
        first = np.int32(
            min(
                np.int32(weight * np.int32(data[2 * person]) + np.int32(data[2 * person + 1])), both
            )
        )
        dosage = np.float32(np.int32(base + sign * first)) / np.float32(whole)
        dosages[person] = dosage if ploidy[person] < NO_CALL else np.float32(MISSING)


@njit(cache=True)
def _any_form(
    data: Array,
    bits: int,
    ploidy: Array,
    is_phased: bool,
    alleles: int,
    allele: int,
    dosages: Array,
) -> None:
    """Each list of probabilities leaves out its last. Genotypes are in the order of VCF."""
    whole, at = (1 << bits) - 1, 0
    for person in range(len(dosages)):
        copies, total = ploidy[person] & 63, 0
        by_haplotype = is_phased or copies < 2
        for _ in range(copies if by_haplotype else 1):
            left = whole
            for second in range(alleles):
                for first in range(second if by_haplotype else 0, second + 1):
                    chance = left
                    if first < alleles - 1:
                        chance, at = _bits_at(data, at, bits), at + bits
                    left -= chance
                    total += chance * (int(first == allele) + int(second == allele))
        is_called = 0 < ploidy[person] < NO_CALL
        dosages[person] = (
            min(max(total / whole / (copies if by_haplotype else 1), 0), 2)
            if is_called
            else MISSING
        )


@njit(cache=True, inline="always")
def _bits_at(data: Array, at: int, bits: int) -> int:
    if at + bits > 8 * len(data):
        raise ValueError("its probabilities are cut short")
    word = 0
    for place in range((at + bits - 1) >> 3, (at >> 3) - 1, -1):
        word = word * 256 + data[place]
    return word >> (at & 7) & ((1 << bits) - 1)
