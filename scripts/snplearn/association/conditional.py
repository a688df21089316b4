"""Tests of variants given others."""

import math

import numpy as np

from snplearn.association.null_model import NullModel
from snplearn.association.score_test import neg_log10_p
from snplearn.core.arrays import Array, Flags, Floats
from snplearn.stats.coding import Coding
from snplearn.traits.trait import Group


def beside(null: NullModel, terms: Floats, people: Flags) -> NullModel:
    """The null model of some of its people, with more (people, k) covariates."""
    group = null.group.take(people)
    covariates = np.c_[group.covariates, terms[people]]
    return NullModel(Group(group.people, group.trait, covariates), null.mixed_score_of(people))


def both_codes(values: Array) -> Floats:
    """(people, 2 x variants): the dosages, and what heterozygosity adds to each."""
    return np.vstack(Coding.learn(values).encode(values)).T.astype(float)


def unit_codes(null: NullModel, values: Array) -> tuple[Array, Array]:
    """The additive and dominance codes of (variants, people) values: whitened, and orthonormal.

    A code that the null model already holds is 0.
    """
    codes = Coding.learn(values).encode(values)
    floor = 1e-3 * math.sqrt(null.weights.mean()) * np.linalg.norm(codes[0], axis=1, keepdims=True)

    def unit(rows: Array) -> Array:
        length = np.linalg.norm(rows, axis=1, keepdims=True)
        scaled: Array = rows * (length > floor) / length.clip(1e-20)
        return scaled

    additive, dominance = unit(null.whitened(codes[0])), null.whitened(codes[1])
    return additive, unit(dominance - np.vecdot(dominance, additive)[:, None] * additive)


def score_evidence(null: NullModel, values: Array, ratio: Floats) -> Floats:
    """(2, variants): -log10 p of the additive and of the genotypic score test."""
    additive, dominance = (
        (code @ null.whitened_trait).astype(float) ** 2 for code in unit_codes(null, values)
    )
    both = (additive + dominance) / ratio.clip(1)
    return np.array([neg_log10_p(additive / ratio), both / (2 * math.log(10))])
