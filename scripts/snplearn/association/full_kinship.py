"""The exact mixed model on a full kinship matrix, for stock in which everyone is related."""

import numpy as np
from scipy.linalg import inv

from snplearn.association.heritability import reml
from snplearn.core.arrays import Floats, Indices
from snplearn.core.parallel import Pool, spans
from snplearn.genotypes.linkage import unit_rows
from snplearn.genotypes.matrix import Genotypes


class FullKinship:
    """Kinship from `markers`, whose `parts` number their chromosomes. `basis` spans the covariates."""

    def __init__(
        self, markers: Genotypes, parts: Indices, trait: Floats, basis: Floats, pool: Pool
    ) -> None:
        self._markers, self._parts, self._basis = markers, parts, basis
        self._total = sum(
            pool.stream(self._sum_over, np.unique(parts)), np.zeros((len(basis),) * 2)
        )
        self._size = np.trace(self._total) / (len(basis) - basis.shape[1])
        self.heritability = reml(self._total / self._size, trait, basis)

    def _sum_over(self, part: int) -> Floats:
        markers, total = (
            self._markers.take(np.flatnonzero(self._parts == part)),
            np.zeros((len(self._basis),) * 2),
        )
        for span in spans(len(markers), markers.block):
            rows = unit_rows(markers, span, self._basis)
            total += rows.T @ rows
        return total

    def predictor(self, part: int) -> Floats:
        """The (people, people) weights by which the others' traits predict each one's, without a part."""
        others = self._total - self._sum_over(part)
        h2, identity = self.heritability.h2, np.eye(len(others))
        precision = inv(h2 / self._size * others + (1 - h2) * identity, assume_a="pos")
        precision -= self._basis @ self._basis.T / (1 - h2)  # the covariates are fitted too
        weights: Floats = identity - precision / precision.diagonal()[:, None]
        return weights
