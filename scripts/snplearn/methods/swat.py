"""SWAT-CNN (Jo et al. 2022): find promising fragments of the genome, then slide windows over them.

The scan has three passes: every fragment, the best of them in the other turns of the folds, and
the sliding windows. Each adds rows of `step`, `start`, `turn` and `score` to `view.scanned`.
"""

import math
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import log_ndtr

from snplearn.arrays import Floats, Indices
from snplearn.methods.screen import single_scans
from snplearn.methods.view import NO_PARTNER, View, ranked
from snplearn.methods.windows import FOLDS, NO_VARIANT, WindowTrainer, channels_of
from snplearn.networks.sequence import Cnn
from snplearn.parallel import EVERYTHING, Shard, parallel, spans

FRAGMENTS, RESCORED, SLIDING = STEPS = (1, 2, 3)
RESCORED_PER_KEPT = 2  # at the least


class Genome:
    """The variants to scan, in genome order, with a window's width of blanks around each chromosome.

    A window is known by the slot where it starts. It may hang over a chromosome's end, so that
    every variant lies in as many windows: otherwise PIS peaks at an end, not at the cause.
    """

    def __init__(self, view: View, settings: dict[str, Any]) -> None:
        places, self.width = np.sort(view.require_common(settings["min_maf"])), settings["window"]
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
        wanted = max(math.ceil(settings["kept_share"] * count), settings["fewest_kept"])
        if step == FRAGMENTS:
            wanted = max(math.ceil(settings["rescored_share"] * count), RESCORED_PER_KEPT * wanted)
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


def scan(
    view: View, settings: dict[str, Any], step: int, shard: Shard = EVERYTHING
) -> pd.DataFrame:
    """One pass. A shard takes whole batches, so that sharding cannot change even the rounding."""
    genome = Genome(view, settings)
    trainer = WindowTrainer(view, Cnn(channels_of(settings), genome.width, settings), settings)
    batches = [
        (turn, starts[span])
        for turn, starts in genome.to_train(view.scanned, step).items()
        for span in spans(len(starts), trainer.batch)
    ]

    def measure(batch: tuple[int, Indices]) -> Floats:
        turn, starts = batch
        scores = trainer.measure(genome.places_in(starts), turn)[settings["metric"]]
        return np.column_stack(np.broadcast_arrays(step, starts, turn, scores))

    label = f"SWAT, split {view.split}, pass {step} of {len(STEPS)}"
    rows = [
        np.zeros((0, 4)),
        *parallel(measure, batches[shard.of(len(batches))], view.threads, label),
    ]
    table = pd.DataFrame(np.concatenate(rows), columns=["step", "start", "turn", "score"])
    return table.astype(dict.fromkeys(["step", "start", "turn"], int))


def with_scan(view: View, settings: dict[str, Any]) -> View:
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
    evidence = single_scans(genotypes, view.residual(part), view.threads)[1]
    table = table.assign(pis=table["place"].map(pis), evidence=evidence)
    return table.sort_values(["pis", "evidence"], ascending=False, kind="stable")


def _fragment_scores(view: View, genome: Genome) -> pd.DataFrame:
    """start, score from the first pass, and the `place` and `last_place` of each fragment."""
    table = view.scanned.loc[view.scanned["step"] == FRAGMENTS, ["start", "score"]]
    places = genome.places_in(table["start"].to_numpy())
    return table.assign(place=places[:, 0], last_place=places.max(axis=1))


def rank(views: list[View], settings: dict[str, Any], depth: int) -> list[pd.DataFrame]:
    """By PIS, and then the other variants by their fragment's score."""
    rankings = []
    for view in views:
        view, genome = with_scan(view, settings), Genome(view, settings)
        scored = influence(view, genome).rename(columns={"pis": "importance"})
        fragments = _fragment_scores(view, genome).nlargest(depth, "score")
        others = ranked(
            genome.places_in(fragments["start"].to_numpy()).ravel(),
            fragments["score"].to_numpy().repeat(genome.width),
        )
        both = pd.concat([scored.assign(partner=NO_PARTNER)[others.columns], others])
        rankings.append(both[both["place"] != NO_VARIANT].drop_duplicates("place").head(depth))
    return rankings


def assess(view: View, settings: dict[str, Any]) -> dict[str, pd.DataFrame]:
    """PIS is flat over neighbours, so each kept fragment nominates its best variant by the 2-df test."""
    view, genome = with_scan(view, settings), Genome(view, settings)
    table, fragments = influence(view, genome), _fragment_scores(view, genome)
    table["peak"] = table.groupby("fragment")["pis"].transform("max")
    nominees = table.sort_values("evidence", ascending=False, kind="stable").drop_duplicates(
        "fragment"
    )
    return {
        "importance": ranked(nominees["place"].to_numpy(), nominees["peak"].to_numpy()),
        "pis": table[["place", "pis"]],
        "fragments": fragments.drop(columns="start"),
    }


def summarise(
    tables: dict[str, pd.DataFrame], variants: pd.DataFrame, people: pd.DataFrame
) -> dict[str, pd.DataFrame]:
    """Means over splits. Where a split slid no window over a variant, its fragment's score stands in."""
    pis = tables["pis"].pivot(index="place", columns="split", values="pis")
    fragments = tables["fragments"].pivot(
        index=["place", "last_place"], columns="split", values="score"
    )
    first, last = (fragments.index.get_level_values(level) for level in (0, 1))
    own_fragment = fragments.iloc[np.searchsorted(last, pis.index)].set_axis(pis.index)

    def described(scores: pd.DataFrame, name: str) -> dict[str, Floats]:
        z = (
            ((scores - fragments.mean()) / fragments.std().replace(0, np.nan))
            .mean(axis=1)
            .to_numpy()
        )
        return {
            name: scores.mean(axis=1).to_numpy(),
            "z": z,
            "neg_log10_p": -log_ndtr(-z) / math.log(10),
        }

    facts = variants.reindex(index=pis.index, columns=["variant", "id", "gene"]).astype("str")
    scores = facts[["variant"]].assign(
        **described(pis.fillna(own_fragment), "pis"),
        splits=pis.count(axis=1),
        **facts[["id", "gene"]],
    )
    names = variants["variant"].array
    ends = pd.DataFrame({"variant": names.take(first), "last_variant": names.take(last)})
    return {
        "swat": scores.sort_values("pis", ascending=False, kind="stable"),
        "swat_fragments": ends.assign(**described(fragments, "score")),
    }
