"""Rank variants by their phenotype influence score (PIS)."""

import numpy as np
import pandas as pd

from snplearn.association.units import Ranking
from snplearn.methods.swat.scanner import Genome, fragment_scores, influence, with_scan
from snplearn.methods.swat.settings import SwatSettings
from snplearn.methods.swat.windows import NO_VARIANT
from snplearn.methods.view import View


def rank(views: list[View], settings: SwatSettings, depth: int) -> list[Ranking]:
    """Rank by PIS, and then the other variants by their fragment's score."""
    return [_ranking(with_scan(view, settings), Genome(view, settings), depth) for view in views]


def _ranking(view: View, genome: Genome, depth: int) -> Ranking:
    slid, fragments = (
        influence(view, genome),
        fragment_scores(view, genome).nlargest(depth, "score"),
    )
    others = Ranking.by_importance(
        genome.places_in(fragments["start"].to_numpy()).ravel(),
        fragments["score"].to_numpy().repeat(genome.width),
    )
    places, importance = np.r_[slid["place"], others.places], np.r_[slid["pis"], others.importance]
    kept = (places != NO_VARIANT) & ~pd.Index(places).duplicated()
    return Ranking(places[kept], importance[kept]).head(depth)
