"""The exact mixed model on a full kinship matrix, for stock in which everyone is related."""

import numpy as np
from scipy.linalg import inv

from snplearn.association.heritability import Heritability, reml
from snplearn.association.null_model import NullModel
from snplearn.association.null_models import LEAST_RATIO, NullModels
from snplearn.core.arrays import Floats, Indices
from snplearn.core.parallel import Pool, parallel, spans
from snplearn.genotypes.linkage import unit_rows
from snplearn.genotypes.matrix import Genotypes
from snplearn.stats.coding import centred, mean_dosage
from snplearn.stats.linear import orthonormal_basis
from snplearn.traits.study import Study

MOST_PARTS_AT_ONCE = 2  # each holds several (people, people) matrices


def fit_on_full_kinship(
    study: Study, base: NullModel, markers: Indices, part: Indices, pool: Pool, threads: int
) -> tuple[NullModels, Heritability]:
    # For a normal trait the model is exact, and holds what PCs would. Beside it, they take only signal.
    if base.trait.family == "normal":
        base = NullModel(study.participants.without_pcs().everyone.for_tests())
    residual, basis = base.residual(base.group), orthonormal_basis(base.group.covariates)
    kinship = FullKinship(study.genotypes.take(markers), part[markers], residual, basis, pool)
    scores, ratios = np.zeros((part.max() + 1, len(residual))), np.ones(len(part))

    def fit_part(number: int) -> None:
        predictor, own = kinship.predictor(number), np.flatnonzero(part == number)
        # Any steeper, and the first-order variance ratios fail for a trait that one gene decides.
        predictor *= base.slopes(predictor @ residual[:, None], steepest=1)[0]
        null = NullModel(base.group, predictor @ residual, like=base)
        scores[number] = null.score_for_tests()
        ratios[own] = _variance_ratios(study.genotypes.take(own), null, predictor, pool)

    list(parallel(fit_part, np.unique(part), min(threads, MOST_PARTS_AT_ONCE)))
    nulls = NullModels("full kinship", base.group, scores, part, ratios.clip(LEAST_RATIO))
    return nulls, kinship.heritability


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
        markers = self._markers.take(np.flatnonzero(self._parts == part))
        total = np.zeros((len(self._basis),) * 2)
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


def _variance_ratios(
    genotypes: Genotypes, null: NullModel, predictor: Floats, pool: Pool
) -> Floats:
    """Two residuals covary by minus their variances times how far one's trait moves the other's score."""
    root = np.sqrt(null.weights if null.trait.family != "normal" else np.ones(len(predictor)))
    covariance = (root[:, None] * predictor * root).astype(np.float32)

    def block(span: slice) -> Floats:
        values = genotypes.exact(span)
        rows = null.whitened(centred(values, mean_dosage(values)))
        shares: Floats = np.vecdot(rows @ covariance, rows) / np.vecdot(rows, rows).clip(1e-9)
        return 1 - shares

    return np.concatenate(list(pool.map(block, spans(len(genotypes), genotypes.block))))
