"""What is left of a model when variants are absent, as made-up people show it."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import expit

from snplearn.core.arrays import Floats
from snplearn.genotypes.linkage import unit_rows
from snplearn.genotypes.matrix import Genotypes
from snplearn.methods.percentiles import LEVELS
from snplearn.predict.matched import Matched
from snplearn.predict.population import Population
from snplearn.predict.raw_scores import Applied, raw_scores
from snplearn.stats.linear import with_intercept
from snplearn.stats.logistic import fit_logistic
from snplearn.traits.kinds import KINDS

NEARLY_WHOLE = 0.97  # of the variance; the real controls' quantiles then serve
NOTABLE = 0.02


class Reduction(NamedTuple):
    """By default, of a model that lacks nothing."""

    share: float = 1.0  # of the model's variance that is left
    intercept: float = 0.0
    slope: float = 1.0
    tilt: Floats = np.zeros(0)  # what the loss adds to the score's slope on each PC
    quantiles: Floats = np.zeros((2, 0))  # of made-up controls' scores: whole, and reduced
    missed: tuple[
        tuple[str, float], ...
    ] = ()  # the absent variants that carry the most, with their shares

    def controls(self, real: Floats) -> Floats:
        """The reduced score's quantiles. The whole one's `real` ones show how much LD is unmodelled."""
        if self.share > NEARLY_WHOLE:
            return real
        whole, reduced = self.quantiles
        stretched: Floats = reduced.mean() + (reduced - reduced.mean()) * np.clip(
            real.std() / whole.std(), 0.8, 1.5
        )
        return stretched


def reductions(
    applied: list[Applied], matched: Matched, population: Population, threads: int
) -> list[Reduction]:
    known, names = matched.table["known"].to_numpy(), matched.table.index
    partial = [index for index, each in enumerate(applied) if not known[each.all_rows].all()]
    found = [Reduction()] * len(applied)
    if partial:
        models, people = [applied[index] for index in partial], population.people(names)
        whole, reduced = (
            raw_scores(models, each, threads) for each in (people, population.people(names, known))
        )
        for index, each, *scores in zip(partial, models, whole, reduced, strict=True):
            absent = np.unique(each.all_rows[~known[each.all_rows]])
            has_cases = KINDS[each.model.kind].has_cases
            found[index] = _reduce(
                np.array(scores),
                population.pcs,
                has_cases,
                people.take(absent),
                names[absent],
                threads,
            )
    return found


def _reduce(
    scores: Floats, pcs: Floats, has_cases: bool, absent: Genotypes, names: pd.Index, threads: int
) -> Reduction:
    """The reduced score is calibrated to the whole one, within an ancestry."""
    slopes = scores @ pcs.T / pcs.shape[1]
    whole, reduced = scores - slopes @ pcs
    if whole.std() < 1e-9:
        return Reduction()
    middle, spread = reduced.mean(), reduced.std() if reduced.std() > 1e-6 * whole.std() else np.inf
    design = with_intercept((reduced - middle) / spread)
    straight = np.linalg.lstsq(design, whole)[0]
    intercept, slope = fit_logistic(design, expit(whole)).coefficients if has_cases else straight
    slope = max(slope, 0) / spread
    calibrated, gap = intercept + slope * (reduced - middle), whole - design @ straight
    weights = expit(-whole) if has_cases else None
    quantiles = np.quantile(
        [whole, calibrated], LEVELS, axis=1, weights=weights, method="inverted_cdf"
    ).T
    share, missed = 1 - gap.var() / whole.var(), pd.Series(dtype=float)
    if share < 1 - NOTABLE:
        products = absent.scan(
            lambda span: unit_rows(absent, span) @ gap.astype(np.float32), threads
        )
        missed = pd.Series(
            np.concatenate(list(products)) ** 2 / len(gap) / whole.var(), names
        ).nlargest(3)
    return Reduction(
        float(share),
        intercept - slope * middle,
        slope,
        slopes[1] - slopes[0],
        quantiles,
        tuple(missed[missed > NOTABLE].items()),
    )
