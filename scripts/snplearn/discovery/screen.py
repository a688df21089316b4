"""One quick screen of all people, for what the additive test misses."""

from typing import NamedTuple

import numpy as np

from snplearn.association.null_model import NullModel
from snplearn.association.pair_screen import anchors_within, best_pairs
from snplearn.association.scans import single_scans
from snplearn.core.arrays import Floats, Indices
from snplearn.genotypes.sites import common_among
from snplearn.methods.screen.settings import ScreenSettings
from snplearn.traits.study import Study


class Screened(NamedTuple):
    dominance: Floats  # by place: the chi-square that heterozygosity adds to the dosage's
    pairs: Indices  # (pairs, 2) places


def screen_everyone(
    study: Study,
    places: Indices,
    settings: ScreenSettings,
    threads: int,
    pairs: Indices | None = None,
) -> Screened:
    """`pairs` are those of a screen of everyone that has been made already."""
    everyone = study.participants.everyone.for_tests()
    common = common_among(study.variants, places, settings.min_maf)
    dominance = np.zeros(len(study.variants))
    if not len(common):
        return Screened(dominance, np.zeros((0, 2), int))
    genotypes, residual = study.genotypes.take(common), NullModel(everyone).residual(everyone)
    scans = single_scans(genotypes, residual, threads)
    dominance[common] = scans.chi2[:, 1]
    if pairs is not None:
        return Screened(dominance, pairs)
    pairs, _ = best_pairs(
        genotypes,
        study.variants.iloc[common],
        everyone.trait,
        residual,
        anchors=anchors_within(settings.pair_budget, scans.genotypic),
        keep=settings.pairs,
        threads=threads,
    )
    return Screened(dominance, common[pairs])
