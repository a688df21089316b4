"""Fisher's exact test and the exact Hardy-Weinberg test, in logs."""

import math

import numpy as np
from numba import njit

from snplearn.core.arrays import Array, Floats

_NEGLIGIBLE = 1e-17
_TIE = 1e-9  # tables this close in log probability count as equally likely


@njit(cache=True)
def log_factorials(largest: int) -> Floats:
    table = np.empty(largest + 1)
    for n in range(largest + 1):
        table[n] = math.lgamma(n + 1)
    return table


@njit(cache=True, nogil=True)
def fisher_neg_log10_p(
    case_alt: Array,
    case_total: Array,
    alt: Array,
    total: Array,
    floor: Floats,
    log_factorial: Floats,
) -> Floats:
    """Two-sided tests of (variants, splits) tables of allele counts.

    A table gives NaN if a margin is empty, or if its result must be under its split's `floor`.
    """
    result = np.full(alt.shape, np.nan)
    for variant in range(alt.shape[0]):
        for split in range(alt.shape[1]):
            x, n = case_alt[variant, split], case_total[variant, split]
            k, size = alt[variant, split], total[variant, split]
            if 0 < k < size and 0 < n < size:
                result[variant, split] = _fisher(x, n, k, size, floor[split], log_factorial)
    return result


@njit(cache=True, inline="always")
def _log_weight(x: int, n: int, k: int, size: int, f: Floats) -> float:
    return float(-f[x] - f[k - x] - f[n - x] - f[size - n - k + x])


@njit(cache=True, inline="always")
def _fisher(x: int, n: int, k: int, size: int, floor: float, f: Floats) -> float:
    # Mirror images are turned into one table, so that their p-values tie exactly.
    if 2 * k > size:
        x, k = n - x, size - k
    if 2 * n > size:
        x, n = k - x, size - n
    if 2 * n == size:
        x = min(x, k - x)
    if 2 * k == size:
        x = min(x, n - x)
    observed = _log_weight(x, n, k, size, f)
    log_chance = observed + f[k] + f[size - k] + f[n] + f[size - n] - f[size]
    if -log_chance / math.log(10) < floor - 1e-6:  # p is at least the table's own probability
        return np.nan

    mode = (n + 1) * (k + 1) // (size + 2)
    away = 1 if x > mode else -1
    relative = _tail(x, away, n, k, size)
    # Bisect the other side of the mode for the first table that is no more likely.
    inside, outside = (mode + 1, -1) if x > mode else (max(mode - 1, x), min(n, k) + 1)
    end = outside
    while abs(outside - inside) > 1:
        middle = (inside + outside) // 2
        if _log_weight(middle, n, k, size, f) <= observed + _TIE:
            outside = middle
        else:
            inside = middle
    if outside != end:
        ratio = math.exp(_log_weight(outside, n, k, size, f) - observed)
        relative += ratio * _tail(outside, -away, n, k, size)
    return max(np.rint(-(log_chance + math.log(relative)) / math.log(10) * 1e10) / 1e10, 0.0) + 0.0


@njit(cache=True)
def _tail(x: int, step: int, n: int, k: int, size: int) -> float:
    """The probability of x and of everything beyond it, over that of x."""
    term = total = 1.0
    while term > _NEGLIGIBLE:
        if step > 0:
            term *= (k - x) * (n - x) / ((x + 1.0) * (size - n - k + x + 1.0))
        else:
            term *= x * (size - n - k + x) / ((k - x + 1.0) * (n - x + 1.0))
        total += term
        x += step
    return total


@njit(cache=True, nogil=True)
def hardy_weinberg_p(het: Array, hom_alt: Array, called: Array, two_sided: bool) -> Floats:
    """The exact test of Wigginton et al. 2005. One-sided, it looks for excess heterozygotes."""
    result = np.ones(len(het))
    f = log_factorials(2 * called.max() if len(called) else 0)
    for variant in range(len(het)):
        people, seen = called[variant], het[variant]
        alt = seen + 2 * hom_alt[variant]
        minor = min(alt, 2 * people - alt)
        observed = _log_chance_of_hets(seen, minor, people, f)
        mode = minor * (2 * people - minor) // max(2 * people, 1)
        mode += (mode - minor) % 2
        total = 0.0
        for first, last, step in ((mode, minor + 1, 2), (mode - 2, -1, -2)):
            for hets in range(first, last, step):
                log_chance = _log_chance_of_hets(hets, minor, people, f)
                if log_chance < observed - 40:
                    break
                if log_chance <= observed + _TIE if two_sided else hets >= seen:
                    total += math.exp(log_chance)
        result[variant] = min(total, 1.0)
    return result


@njit(cache=True, inline="always")
def _log_chance_of_hets(hets: int, minor: int, people: int, f: Floats) -> float:
    rare = (minor - hets) // 2
    ways = f[people] - f[rare] - f[hets] - f[people - hets - rare] + hets * math.log(2)
    return float(ways + f[minor] + f[2 * people - minor] - f[2 * people])
