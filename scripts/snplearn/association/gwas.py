"""The additive test of every variant, against every trait in one pass."""

from functools import lru_cache

import numpy as np
import pandas as pd

from snplearn.association.facts import GwasFacts
from snplearn.association.gwas_table import gwas_table
from snplearn.association.null_models import NullModels
from snplearn.association.refining import Refiner
from snplearn.association.refits import Refits
from snplearn.association.score_test import ScoreTests
from snplearn.core.arrays import Array, Floats, Indices, nearest_calls
from snplearn.core.parallel import parallel, spans
from snplearn.genotypes.matrix import Genotypes
from snplearn.stats.bits import GroupCounter
from snplearn.traits.study import Participants, Studies


def associate(
    studies: Studies,
    traits: list[NullModels],
    build: str,
    threads: int,
    share: slice = slice(None),
) -> list[pd.DataFrame]:
    """Each trait's table for a `share` of the variants. `test` says where each p comes from."""
    places = np.arange(len(studies.variants))[share]
    members = [own[each.group.people] for own, each in zip(studies.columns, traits, strict=True)]
    sharpest = [each.sharpened.nulls if each.sharpened else each for each in traits]
    scanned, tables = _scan(studies.genotypes, places, sharpest, members, threads), []
    for nulls, own, (results, counts) in zip(traits, members, scanned, strict=True):
        if nulls.sharpened and (near := ~nulls.sharpened.clear[places]).any():
            results[near], _ = _scan(studies.genotypes, places[near], [nulls], [own], threads)[0]
        groups = nulls.group.trait.counts
        tables.append(gwas_table(studies.variants[share], results, counts, groups, build))
    return tables


def _scan(
    genotypes: Genotypes,
    places: Indices,
    traits: list[NullModels],
    members: list[Indices],
    threads: int,
) -> list[tuple[Floats, Array]]:
    """For each trait: every variant's effect, error, chi-square and test, and its genotype counts."""
    people = np.unique(np.concatenate(members))
    genotypes = genotypes.for_people(people)
    members = [np.searchsorted(people, each) for each in members]
    counter, columns = _group_counter(len(people), traits, members)
    results = np.empty((len(traits), len(places), 4))
    counts = np.empty((len(places), 3, len(counter.sizes)), np.int32)

    @lru_cache(threads + 1)
    def tests_of(part: int) -> tuple[ScoreTests, list[Refiner]]:
        nulls = [each.of_part(min(part, len(each.scores) - 1), keep=False) for each in traits]
        refiners = [
            Refiner(null, Refits(null), own, each.kind == "plain")
            for null, own, each in zip(nulls, members, traits, strict=True)
        ]
        return ScoreTests(len(people), nulls, members), refiners

    def test(rows: Indices) -> None:
        (tests, refiners), values = tests_of(parts[rows[0]]), genotypes.exact(places[rows])
        found, counts[rows] = tests.test(values), counter.count(nearest_calls(values))
        scored = np.stack([found.effect, found.error, found.chi2, np.zeros(found.chi2.shape)], -1)
        for index, refiner in enumerate(refiners):
            ratio = traits[index].variance_ratio[places[rows]]
            results[index, rows] = refiner.refine(
                values,
                scored[:, index],
                found.few[:, index],
                ratio,
                counts[rows][..., columns[index]],
            )

    # Traits share their parts, but for one with no mixed model, which has a single part.
    parts = np.max([each.part[places] for each in traits], axis=0)
    by_part = pd.Series(places).groupby(parts).indices.values()
    blocks = [rows[span] for rows in by_part for span in spans(len(rows), genotypes.block)]
    list(parallel(test, blocks, threads, "GWAS"))
    for nulls, own in zip(traits, results, strict=True):
        ratio = nulls.variance_ratio[places]
        own[:, :2] *= nulls.group.trait.unit / nulls.attenuation(places)[:, None]
        own[:, 1:3] *= np.c_[np.sqrt(ratio), 1 / ratio]
    return [(own, counts[..., chosen]) for own, chosen in zip(results, columns, strict=True)]


def _group_counter(
    count: int, traits: list[NullModels], members: list[Indices]
) -> tuple[GroupCounter, list[Array]]:
    """One counter for all the traits' groups, such as cases and controls, and each trait's columns."""
    groups = [each.group.trait.groups for each in traits]
    rows = [
        np.isin(np.arange(count), own[flags])
        for own, each in zip(members, groups, strict=True)
        for flags in each.values()
    ]
    columns = np.split(np.arange(len(rows)), np.cumsum(list(map(len, groups)))[:-1])
    return GroupCounter(np.array(rows)), columns


def gwas_facts(nulls: NullModels, participants: Participants) -> GwasFacts:
    return GwasFacts(
        kind=nulls.kind,
        counts=nulls.group.trait.counts,
        rank_normalised=nulls.group.trait.is_ranked,
        without_pcs=nulls.group.covariates.shape[1] < participants.covariates.shape[1],
    )
