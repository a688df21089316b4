"""Fine-mapping by the sum of single effects (Wang et al. 2020), from sufficient statistics."""

from typing import NamedTuple

import numpy as np
from scipy.special import logsumexp, softmax

from snplearn.core.arrays import Floats, Indices

EFFECTS = 10
COVERAGE = 0.95
MOST_ROUNDS = 100
TOLERANCE = 1e-3  # in any chance
_PRIOR_VARIANCES = np.r_[0, np.geomspace(0.25, 1e5, 120)]  # of a z


class Effects(NamedTuple):
    """Those that the data support, strongest first."""

    chances: Floats  # (effects, variants): of being that effect's cause

    @property
    def pip(self) -> Floats:
        """Each variant's chance of being any effect's cause."""
        pip: Floats = 1 - np.prod(1 - self.chances, axis=0)
        return pip


def fit_single_effects(z: Floats, correlation: Floats, people: int) -> Effects:
    """`z` is each variant's correlation with the trait, times the root of the number of `people`.

    Each effect's prior variance and the variance of the noise are estimated. The first effect
    always stays, since a locus is fine-mapped only once it is found.
    """
    chances, means, squares, fitted = np.zeros((4, EFFECTS, len(z)))
    support, noise = np.zeros(EFFECTS), 1.0
    for _ in range(MOST_ROUNDS):
        before = chances.copy()
        for effect in range(EFFECTS):
            left = z - fitted.sum(axis=0) + fitted[effect]
            shrink = (_PRIOR_VARIANCES / (_PRIOR_VARIANCES + noise))[:, None]
            log_factors = (np.log1p(-shrink) + shrink * left**2 / noise) / 2
            totals = logsumexp(log_factors, axis=1) - np.log(len(z))
            best = int(totals.argmax()) or int(effect == 0)
            support[effect] = max(totals[best], 1e-9) * (best > 0)
            chances[effect], mean = softmax(log_factors[best]), shrink[best] * left
            means[effect] = chances[effect] * mean
            squares[effect] = chances[effect] * (mean**2 + shrink[best] * noise)
            fitted[effect] = correlation @ means[effect] if best else 0
        total = means.sum(axis=0)
        explained = 2 * total @ z - total @ fitted.sum(axis=0)
        noise = max(1 - float(explained - squares.sum() + np.vdot(means, fitted)) / people, 0.01)
        if np.abs(chances - before).max() < TOLERANCE:
            break
    return Effects(chances[np.argsort(-support, kind="stable")[: np.count_nonzero(support)]])


def credible_set(chances: Floats) -> Indices:
    """The fewest variants that hold COVERAGE of an effect's chances, best first. Ties stay together."""
    order = np.argsort(-chances, kind="stable")
    last = order[min(int(np.searchsorted(chances[order].cumsum(), COVERAGE)), len(order) - 1)]
    return order[chances[order] >= chances[last] * (1 - 1e-3)]
