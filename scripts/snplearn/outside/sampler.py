"""Joint effects from z-scores and LD: a Gibbs sampler whose prior is a learnt mixture of normals.

Effects are on the scale of z, so that z = R x effects + noise, and no sample size is needed.
"""

import math
from typing import NamedTuple

import numpy as np
from numba import njit

from snplearn.core.arrays import Array, Floats
from snplearn.core.parallel import parallel
from snplearn.core.seeds import stream
from snplearn.outside.ld_blocks import STEPS, LdBlocks

CHAINS = 4
BURN_IN, DRAWS = 75, 175
NARROWEST, WIDENING = 0.25, 4.0  # variances
BLUR = 0.1  # of a block's peak chi-square, times the mismatch in LD, is noise in its other variants


class Posterior(NamedTuple):
    mean: Floats
    variance: Floats
    fitted: Floats  # the z-scores less their noise


def posterior(
    ld: LdBlocks, mismatch: float, z: Floats, scale: Floats, seed: int, threads: int
) -> Posterior:
    """`scale` is each effect's prior variance over the usual one, and 0 for a variant that is left out."""
    peak = ld.peaks(z)
    noise = 1 + BLUR * mismatch * peak
    count = math.ceil(math.log(peak.max(initial=30) / NARROWEST, WIDENING)) + 1
    widths = np.r_[0, NARROWEST * WIDENING ** np.arange(count)]
    prior, own_noise = scale[:, None] * widths, noise[ld.block, None]
    kept = (prior / (prior + own_noise)).astype(np.float32)  # the share of a z that each part keeps
    fit = np.sqrt(own_noise / (prior + own_noise)).astype(np.float32)

    def chain(number: int) -> Array:
        return _chain(ld, z, noise, kept, fit, stream(seed, "outside", number))

    chains = list(parallel(chain, range(CHAINS), threads, "outside GWAS"))
    mean, squares, fitted = np.mean(chains, axis=0) / DRAWS
    return Posterior(mean, (squares - mean**2).clip(0), fitted)


@njit(cache=True, nogil=True, fastmath=True)
def _chain(
    ld: LdBlocks, z: Floats, noise: Floats, kept: Array, fit: Array, rng: np.random.Generator
) -> Array:
    """Sums over the draws: of each effect's conditional mean and mean square, and of the fitted z."""
    parts = kept.shape[1]
    effects, fitted, sums = np.zeros(len(z)), np.zeros(len(z), np.float32), np.zeros((3, len(z)))
    shares, odds = 0.05 * 0.2 ** np.arange(-1.0, parts - 1), np.empty(parts)
    shares[0] = 1
    for sweep in range(BURN_IN + DRAWS):
        counts = np.zeros(parts)
        for block in range(len(noise)):
            start, stop = ld.starts[block], ld.starts[block + 1]
            own = fitted[start:stop]
            for variant in range(start, stop):
                if kept[variant, -1] == 0:
                    continue
                alone = z[variant] - fitted[variant] + effects[variant]
                half_chi2 = alone * alone / (2 * noise[block])
                total = first = second = 0.0
                for part in range(parts):
                    share = kept[variant, part]
                    odds[part] = (
                        shares[part]
                        * fit[variant, part]
                        * math.exp(half_chi2 * (share - kept[variant, -1]))
                    )
                    total += odds[part]
                    first += odds[part] * share * alone
                    second += odds[part] * share * (share * alone * alone + noise[block])
                if sweep >= BURN_IN:
                    sums[0, variant] += first / total
                    sums[1, variant] += second / total
                part, left = 0, rng.random() * total - odds[0]
                while left > 0 and part < parts - 1:
                    part += 1
                    left -= odds[part]
                counts[part] += 1
                share, drawn = kept[variant, part], 0.0
                if part:
                    drawn = share * alone + math.sqrt(share * noise[block]) * rng.standard_normal()
                if drawn != effects[variant]:
                    step = np.float32((drawn - effects[variant]) / STEPS)
                    at = ld.offsets[block] + (variant - start) * len(own)
                    row = ld.values[at : at + len(own)]
                    for other in range(len(own)):
                        own[other] += step * np.float32(row[other])
                    effects[variant] = drawn
        for part in range(parts):
            shares[part] = rng.standard_gamma(counts[part] + 1)
        if sweep >= BURN_IN:
            sums[2] += fitted
    return sums
