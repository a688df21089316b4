"""Cut the variants to a few thousand by additive, genotypic and pairwise scans of fit people."""

import math

import numpy as np

from snplearn.association.pair_screen import anchors_within, best_pairs
from snplearn.association.scans import single_scans
from snplearn.association.units import Ranking
from snplearn.methods.screen.settings import ScreenSettings
from snplearn.methods.view import View


def rank(views: list[View], settings: ScreenSettings, depth: int) -> list[Ranking]:
    """The kept variants and pairs. Importance is -log10 p."""
    return [_screen(view, settings) for view in views]


def _screen(view: View, settings: ScreenSettings) -> Ranking:
    places = view.common(settings.min_maf)
    if not len(places):
        return Ranking()
    part = view.tested.group.in_store_order()
    genotypes, residual = view.genotypes_of(part, places), view.tested.residual(part)
    scans = single_scans(genotypes, residual, view.threads)
    anchors = anchors_within(settings.pair_budget, scans.genotypic)
    pairs, pair_evidence = best_pairs(
        genotypes,
        view.variants.iloc[places],
        part.trait,
        residual,
        anchors=anchors,
        keep=settings.pairs,
        threads=view.threads,
    )

    # A pair's members rank by its evidence less the cost of searching so many more tests.
    evidence = np.maximum(scans.additive, scans.genotypic)
    for member in pairs.T:
        np.maximum.at(evidence, member, pair_evidence - math.log10(max(len(anchors) / 2, 1)))
    singles = [
        np.argsort(-each, kind="stable")[: settings.variants]
        for each in (scans.additive, scans.genotypic)
    ]
    kept = np.unique(np.concatenate([*singles, pairs.ravel()]))
    return Ranking.by_importance(places[kept], evidence[kept]).with_pairs(
        places[pairs], pair_evidence
    )
