"""SWAT's three passes: every fragment, the best again in the other turns of the folds, and windows.

Each adds rows of `step`, `start`, `turn` and `score` to `view.scanned`.
"""

import math
from dataclasses import replace
from itertools import groupby
from operator import itemgetter

import numpy as np
import pandas as pd

from snplearn.association.scans import single_scans
from snplearn.core.arrays import Floats, Indices
from snplearn.core.parallel import EVERYTHING, Shard, parallel, spans
from snplearn.methods.swat.settings import SwatSettings
from snplearn.methods.swat.windows import FOLDS, NO_VARIANT, WindowTrainer
from snplearn.methods.view import View
from snplearn.networks.sequence import Cnn

FRAGMENTS, RESCORED, SLIDING = STEPS = (1, 2, 3)
RESCORED_PER_KEPT = 2  # at the least


class Genome:
    """The variants to scan, in genome order, with a window's width of blanks around each chromosome.

    A window is known by the slot where it starts. It may hang over a chromosome's end, so that
    every variant lies in as many windows: otherwise PIS peaks at an end, not at the cause.
    """

    def __init__(self, view: View, settings: SwatSettings) -> None:
        places, self.width = np.sort(view.require_common(settings.min_maf)), settings.window
        chromosome = pd.factorize(view.variants["chrom"].iloc[places])[0]
        self._settings, self._slots = (
            settings,
            np.full(len(places) + (chromosome[-1] + 2) * self.width, NO_VARIANT),
        )
        self._slots[np.arange(len(places)) + (chromosome + 1) * self.width] = places
        ends = np.flatnonzero(np.diff(self._slots != NO_VARIANT)).reshape(-1, 2) + 1
        self.fragments = np.concatenate(
            [
                np.arange(first, stop, self.width).clip(max=max(stop - self.width, first))
                for first, stop in ends
            ]
        )

    def places_in(self, starts: Indices) -> Indices:
        """(windows, width), with NO_VARIANT beyond a chromosome's end."""
        places: Indices = self._slots[starts[:, None] + np.arange(self.width)]
        return places

    def windows_over(self, fragments: Indices) -> Indices:
        """The starts of all windows that hold a variant of these fragments."""
        slots = fragments[:, None] + np.arange(self.width)
        held = slots[self._slots[slots] != NO_VARIANT]
        return np.unique(held[:, None] - np.arange(self.width))

    def best(self, scanned: pd.DataFrame, step: int) -> Indices:
        """The fragments that go on after FRAGMENTS, or after RESCORED."""
        settings, count = self._settings, len(self.fragments)
        wanted = max(math.ceil(settings.kept_share * count), settings.fewest_kept)
        if step == FRAGMENTS:
            wanted = max(math.ceil(settings.rescored_share * count), RESCORED_PER_KEPT * wanted)
        scores = scanned[scanned["step"] <= step].groupby("start")["score"]
        means = scores.mean()[scores.size() == scores.size().max()]
        return np.sort(means.sort_values(ascending=False, kind="stable").index[:wanted].to_numpy())

    def to_train(self, scanned: pd.DataFrame, step: int) -> dict[int, Indices]:
        """The starts of a pass's windows, by turn of the folds."""
        if step == FRAGMENTS:
            return {0: self.fragments}
        if step == RESCORED:
            return dict.fromkeys(range(1, FOLDS), self.best(scanned, FRAGMENTS))
        # Neighbours take different turns, so a variant's mean is measured on all fit people.
        starts = self.windows_over(self.best(scanned, RESCORED))
        return {turn: starts[starts % FOLDS == turn] for turn in range(FOLDS)}


def scan(view: View, settings: SwatSettings, step: int, shard: Shard = EVERYTHING) -> pd.DataFrame:
    """One pass. A shard takes whole batches of a CPU, whatever its device, so that no window is lost."""
    genome = Genome(view, settings)
    trainer = WindowTrainer(view, Cnn(settings.channels, genome.width, settings.sizes), settings)
    units = _batches(genome.to_train(view.scanned, step), trainer.cpu_batch)
    own = {
        turn: np.concatenate([starts for _, starts in each])
        for turn, each in groupby(units[shard.share_of(len(units))], itemgetter(0))
    }

    def measure(batch: tuple[int, Indices]) -> Floats:
        turn, starts = batch
        scores = trainer.measure(genome.places_in(starts), turn)[settings.metric]
        return np.column_stack(np.broadcast_arrays(step, starts, turn, scores))

    label = f"SWAT, split {view.split}, pass {step} of {len(STEPS)}"
    rows = [
        np.zeros((0, 4)),
        *parallel(measure, _batches(own, trainer.batch), view.threads, label),
    ]
    table = pd.DataFrame(np.concatenate(rows), columns=["step", "start", "turn", "score"])
    return table.astype(dict.fromkeys(["step", "start", "turn"], int))


def _batches(by_turn: dict[int, Indices], size: int) -> list[tuple[int, Indices]]:
    return [
        (turn, starts[span])
        for turn, starts in by_turn.items()
        for span in spans(len(starts), size)
    ]


def with_scan(view: View, settings: SwatSettings) -> View:
    """Run the passes here, unless jobs of their own have run them."""
    if view.scanned.empty:
        for step in STEPS:
            view = replace(view, scanned=pd.concat([view.scanned, scan(view, settings, step)]))
    return view


def influence(view: View, genome: Genome) -> pd.DataFrame:
    """The kept fragments' variants, best first: place, fragment, pis and the 2-df test's `evidence`."""
    sliding = view.scanned[view.scanned["step"] == SLIDING]
    covered = genome.places_in(sliding["start"].to_numpy()).ravel()
    pis = pd.Series(sliding["score"].to_numpy().repeat(genome.width)).groupby(covered).mean()
    kept = genome.best(view.scanned, RESCORED)
    table = pd.DataFrame(
        {"place": genome.places_in(kept).ravel(), "fragment": kept.repeat(genome.width)}
    )
    table = table[table["place"] != NO_VARIANT].drop_duplicates("place")
    part = view.fit.in_store_order()
    genotypes = view.genotypes_of(part, table["place"].to_numpy())
    evidence = single_scans(genotypes, view.null.residual(part), view.threads).genotypic
    table = table.assign(pis=table["place"].map(pis), evidence=evidence)
    return table.sort_values(["pis", "evidence"], ascending=False, kind="stable")


def fragment_scores(view: View, genome: Genome) -> pd.DataFrame:
    """start, score from the first pass, and the `place` and `last_place` of each fragment."""
    table = view.scanned.loc[view.scanned["step"] == FRAGMENTS, ["start", "score"]]
    places = genome.places_in(table["start"].to_numpy())
    return table.assign(place=places[:, 0], last_place=places.max(axis=1))
