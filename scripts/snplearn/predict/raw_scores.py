"""Saved models' own scores. All the linear parts share one pass."""

from itertools import compress
from typing import NamedTuple

import numpy as np

from snplearn.core.arrays import Floats, Indices
from snplearn.core.parallel import parallel, spans
from snplearn.genotypes.linear_scores import linear_scores
from snplearn.genotypes.matrix import Genotypes
from snplearn.methods.saved import SavedModel
from snplearn.methods.spec import method_named
from snplearn.predict.matched import Matched
from snplearn.traits.roles import FINAL

PEOPLE_AT_ONCE = 16_384


class Applied(NamedTuple):
    model: SavedModel
    rows: Indices  # of its variants, among the matched
    outside_rows: Indices

    @classmethod
    def each_of(cls, models: list[SavedModel], matched: Matched) -> list[Applied]:
        return [
            cls(
                each,
                matched.rows_of(each.variants),
                matched.rows_of(each.outside.variants if each.outside else []),
            )
            for each in models
        ]

    @property
    def key(self) -> tuple[str, str]:
        return self.model.model, self.model.snp_set

    @property
    def all_rows(self) -> Indices:
        return np.concatenate([self.rows, self.outside_rows])


def standing(applied: list[Applied]) -> list[Applied]:
    """The fits that stand for each model. Format 1 has no final one, so the mean of its splits does."""
    with_final = {each.key for each in applied if each.model.split == FINAL}
    return [each for each in applied if each.model.split == FINAL or each.key not in with_final]


class Sum(NamedTuple):
    """A linear part of a model's score."""

    model: int
    rows: Indices
    effects: Floats
    mean: Floats


def raw_scores(applied: list[Applied], genotypes: Genotypes, threads: int) -> Floats:
    """(models, people)."""

    def score(each: Applied) -> Floats:
        own, everyone = genotypes.take(each.rows), np.arange(genotypes.sample_count)
        return np.concatenate(
            [
                each.model.score(own.for_people(everyone[span]))
                for span in spans(len(everyone), PEOPLE_AT_ONCE)
            ]
        )

    scores = np.zeros((len(applied), genotypes.sample_count))
    is_linear = np.array([_is_linear(each.model) for each in applied], bool)
    if others := list(compress(applied, ~is_linear)):
        scores[~is_linear] = list(parallel(score, others, threads, "scoring"))
    sums = []
    for index, (model, rows, outside_rows) in enumerate(applied):
        if is_linear[index]:
            scores[index] = model.weights["intercept"]
            sums.append(Sum(index, rows, model.weights["effects"], model.weights["mean"]))
        if model.outside:
            sums.append(Sum(index, outside_rows, model.outside.weighted, model.outside.mean))
    if sums:
        np.add.at(scores, [each.model for each in sums], _in_one_pass(sums, genotypes, threads))
    return scores


def _is_linear(model: SavedModel) -> bool:
    fits = method_named(model.method).fits
    return bool(fits and fits.linear)


def _in_one_pass(sums: list[Sum], genotypes: Genotypes, threads: int) -> Floats:
    used = np.unique(np.concatenate([each.rows for each in sums]))
    effects, means = np.zeros((2, len(sums), len(used)), np.float32)
    for index, each in enumerate(sums):
        own = np.searchsorted(used, each.rows)
        effects[index, own], means[index, own] = each.effects, each.mean
    return linear_scores(genotypes.take(used), effects, means, threads)
