"""The exact mixed model on a full kinship matrix, for stock in which everyone is related."""

import numpy as np
from scipy.linalg import inv

from snplearn.association.heritability import reml
from snplearn.core.arrays import Array, Floats, Indices
from snplearn.genotypes.linkage import unit_rows
from snplearn.genotypes.matrix import Genotypes


class FullKinship:
    """Kinship from `markers`, whose `parts` number their chromosomes. `basis` spans the covariates."""

    def __init__(
        self, markers: Genotypes, parts: Indices, trait: Floats, basis: Floats, threads: int
    ) -> None:
        self._markers, self._parts, self._basis, self._threads = markers, parts, basis, threads
        self._total = self._sum_over(markers)
        self._size = np.trace(self._total) / (len(basis) - basis.shape[1])
        self.heritability = reml(self._total / self._size, trait, basis)

    def _sum_over(self, markers: Genotypes) -> Floats:
        def block(span: slice) -> Array:
            rows = unit_rows(markers, span, self._basis)
            gram: Array = rows.T @ rows
            return gram

        return sum(markers.scan(block, self._threads), np.zeros((len(self._basis),) * 2))

    def predictor(self, part: int) -> Floats:
        """The (people, people) weights by which the others' traits predict each one's, without a part."""
        others = self._total - self._sum_over(
            self._markers.take(np.flatnonzero(self._parts == part))
        )
        h2, identity = self.heritability.h2, np.eye(len(others))
        precision = inv(h2 / self._size * others + (1 - h2) * identity, assume_a="pos")
        precision -= self._basis @ self._basis.T / (1 - h2)  # the covariates are fitted too
        weights: Floats = identity - precision / precision.diagonal()[:, None]
        return weights
