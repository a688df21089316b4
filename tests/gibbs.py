"""A plain spike-and-slab Gibbs sampler: the best that a linear polygenic score can do."""

import numpy as np
from numba import njit


def gibbs_effects(calls, status, true_risk, share, sweeps):
    """Posterior mean effects per ALT allele, given the true share of causal variants and risk."""
    dosages = np.where(
        calls < 0, 0, calls - calls.clip(0).mean(axis=1, keepdims=True).astype(np.float32)
    )
    trait = ((status - status.mean()) / status.std()).astype(np.float32)
    heritability = np.corrcoef(true_risk, status)[0, 1] ** 2
    slab = heritability / (share * dosages.var(axis=1).sum())
    return _sample(dosages, trait, share, slab, 1 - heritability, sweeps)


@njit(cache=True, fastmath=True)
def _sample(dosages, residual, share, slab, noise, sweeps):
    np.random.seed(1)  # noqa: NPY002
    effects, total = np.zeros(len(dosages)), np.zeros(len(dosages))
    squares = (dosages**2).sum(axis=1)
    for sweep in range(sweeps):
        for j in range(len(dosages)):
            product = dosages[j] @ residual + squares[j] * effects[j]
            variance = noise / (squares[j] + noise / slab)
            mean = product * variance / noise
            odds_null = (
                (1 - share) / share * np.sqrt(slab / variance) * np.exp(-(mean**2) / variance / 2)
            )
            chance = 1 / (1 + odds_null)
            drawn = np.random.normal(mean, np.sqrt(variance)) * (np.random.random() < chance)  # noqa: NPY002
            if drawn != effects[j]:
                residual -= np.float32(drawn - effects[j]) * dosages[j]
                effects[j] = drawn
            total[j] += chance * mean * (sweep >= sweeps // 5)
    return total / (sweeps - sweeps // 5)
