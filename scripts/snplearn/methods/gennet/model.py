"""GenNet: a sparse network whose layers are genes and the Gene Ontology."""

import copy
import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from itertools import product
from typing import Any

import numpy as np
import pandas as pd
import torch
from torch import Tensor

from snplearn.association.units import Ranking
from snplearn.core.arrays import Array, Floats, Weights
from snplearn.core.parallel import Pool, spans
from snplearn.core.scratch import Scratch
from snplearn.genotypes.matrix import Genotypes
from snplearn.methods.calibration import calibrate
from snplearn.methods.gennet.settings import GennetSettings
from snplearn.methods.results import Fitted
from snplearn.methods.view import View
from snplearn.networks.batch import require_finite
from snplearn.networks.device import tensor
from snplearn.networks.losses import LOSSES
from snplearn.networks.packed import CHUNK, gene_sums, pack_chunks, weight_gradient
from snplearn.networks.sparse import UpperLayers, Wiring, wire
from snplearn.stats.coarsening import coarse_means, levels_for_size
from snplearn.traits.trait import Group, Trait

TUNING_CHUNKS = 20  # about 5,000 people
FIRST_CULL = 3  # epochs; the field halves there, and again at each doubling
SCORED_AT_ONCE = 4096
VARIANTS_PER_TASK = 16_384
UPPER_EPSILON = 1e-3
BETA2 = 0.999  # torch's default

Map = Callable[[Callable[[Any], Any], Iterable[Any]], Iterable[Any]]


@dataclass(frozen=True)
class Packed:
    """A group of people, with their calls in the chunks that the first layer reads."""

    chunks: Scratch
    trait: Trait
    offset: Floats
    exposed: Floats  # the offset of each person's own loss


def wiring_of(view: View, places: Array) -> tuple[Wiring, pd.DataFrame]:
    assert view.ontology is not None  # the spec asks for it
    variants = view.variants.iloc[places]
    return wire(variants["gene"].fillna("chromosome " + variants["chrom"]), view.ontology)


def fit(view: View, settings: GennetSettings) -> Fitted:
    """Importance is the sum over a variant's paths to the output, scaled so that the best is 1."""
    with Pool(view.threads) as pool:
        return _fit(view, settings, pool)


def _fit(view: View, settings: GennetSettings, pool: Pool) -> Fitted:
    places = np.sort(view.require_common(settings.min_maf))
    wiring, _ = wiring_of(view, places)
    mean = _mean(view, places)
    training = _packed(view, view.fit.take(view.random("order").permutation(len(view.fit))), places)
    validation = _packed(view, view.validation, places)

    def trial(choice: tuple[int, float, float], chunks: int) -> Trial:
        return Trial(view, wiring, mean, training, validation, chunks, *choice)

    chunks = len(training.chunks)
    grid = list(product(settings.batch, settings.rate, settings.lasso))
    if view.lessons:
        chosen = view.lessons.choices["choice"].ravel().astype(int)
        usual = np.bincount(chosen).argmax()
        epochs = math.ceil(np.median(view.lessons.choices["epochs"][chosen == usual]))
        best = trial(grid[usual], chunks)
        best.train(epochs, epochs, pool)
    else:
        best = _search(
            [trial(choice, min(chunks, TUNING_CHUNKS)) for choice in grid], settings, pool
        )
        best = best if chunks <= TUNING_CHUNKS else trial(best.choice, chunks)
        best.train(settings.epochs, settings.patience, pool)
        view.choices.update(
            choice=grid.index(best.choice), epochs=float(np.argmin(best.losses) + 1)
        )

    effects, layers = best.kept
    # The genes' biases make up for the rounding, so only what a missing call counts as changes.
    coarse = coarse_means(mean, levels_for_size(len(places), view.genotypes.sample_count))
    shift = np.bincount(wiring.gene_of, effects * (coarse - mean))
    layers.bias.data[: len(shift), 0] += tensor(shift)
    weights = {
        f"layers/{name}": value.numpy() for name, value in layers.state_dict().items()
    } | vars(wiring)
    weights |= {
        "mean": coarse,
        "effects": effects,
        "calibration": calibrate(
            view, _log_odds(layers, coarse, effects, validation.chunks, len(validation.offset))
        ),
    }
    return Fitted(
        places, weights, Ranking.by_importance(places, path_importance(view, places, weights)[0])
    )


def _search(field: list[Trial], settings: GennetSettings, pool: Pool) -> Trial:
    epochs = FIRST_CULL
    while len(field) > 1:
        train = partial(
            Trial.train, epochs=min(epochs, settings.epochs), patience=settings.patience
        )
        list(pool.map(train, field))
        field = sorted(field, key=lambda each: min(each.losses))[: len(field) // 2]
        epochs = 2 * epochs
    return field[0]


def _mean(view: View, places: Array) -> Floats:
    return 2 * view.variants["frequency"].to_numpy(np.float32)[places]


def _packed(view: View, part: Group, places: Array) -> Packed:
    genotypes = view.genotypes_of(part.in_store_order(), places)
    chunks = pack_chunks(genotypes, part.people.argsort().argsort(), view.threads)
    offset = view.baseline(part)
    return Packed(chunks, part.trait, offset, part.trait.exposed(offset))


class Trial:
    """One choice of batch size, learning rate and lasso, which can be trained further."""

    def __init__(
        self,
        view: View,
        wiring: Wiring,
        mean: Floats,
        training: Packed,
        validation: Packed,
        chunks: int,
        batch: int,
        rate: float,
        lasso: float,
    ) -> None:
        self.choice = (batch, rate, lasso)
        self.losses: list[float] = []
        self._training = training
        self._validation = validation
        self._chunks = chunks
        self._mean = mean
        self._rng, self._scale = view.random("batches"), _per_standard_deviation(mean)
        self._first, self._layers = torch.zeros(len(mean), requires_grad=True), UpperLayers(wiring)
        # Batch norm leaves most biases almost no gradient, which Adam would blow up into a random walk.
        upper: dict[str, Any] = {"params": self._layers.parameters(), "eps": UPPER_EPSILON}
        self._optimiser = torch.optim.Adam([{"params": [self._first]}, upper], rate)
        # Adam's mean squared gradient of the first layer, which paces the lasso too.
        self._squares, self._steps = torch.zeros(len(mean)), torch.zeros(())
        # In standard errors of a weight's gradient, so that one grid suits every size of study.
        weight = training.trait.variance(
            np.full(len(training.offset), training.trait.intercept)
        ).mean()
        self._lasso = lasso * np.sqrt(weight / min(chunks * CHUNK, len(training.offset)))
        self.kept = self._effects(), self._layers

    def train(self, epochs: int, patience: int, pool: Pool | None = None) -> None:
        """A `pool` shares the first layer's work."""
        share = pool.map if pool else map
        while (
            len(self.losses) < epochs
            and len(self.losses) - np.argmin([np.inf, *self.losses]) < patience
        ):
            order = self._rng.permutation(self._chunks)
            for span in spans(self._chunks, self.choice[0] // CHUNK):
                self._step(np.sort(order[span]), share)
            people, effects = self._validation, self._effects()
            log_odds = _log_odds(
                self._layers, self._mean, effects, people.chunks, len(people.offset), share
            )
            loss = float(people.trait.loss(log_odds - log_odds.mean() + people.offset))
            require_finite(tensor([loss]))
            if loss < min(self.losses, default=np.inf):
                self.kept = effects, copy.deepcopy(self._layers)
            self.losses.append(loss)

    def _effects(self) -> Array:
        """The first layer's weights per ALT allele."""
        effects: Array = self._first.detach().numpy() * self._scale
        return effects

    def _step(self, chunks: Array, share: Map) -> None:
        people, wiring = self._training, self._layers.wiring
        rows = (chunks[:, None] * CHUNK + np.arange(CHUNK)).ravel()
        rows = rows[rows < len(people.offset)]
        if len(rows) < CHUNK // 8 and len(people.offset) > CHUNK:
            return  # the last few people alone would be a very noisy batch
        calls = list(share(people.chunks.__getitem__, chunks))
        sums = _sums(wiring, self._mean, self._effects(), calls).requires_grad_()
        log_odds = self._layers.train()(sums[:, : len(rows)]) + tensor(people.exposed[rows])
        self._optimiser.zero_grad()
        LOSSES[people.trait.family](log_odds, tensor(people.trait.values[rows])).mean().backward()
        assert sums.grad is not None
        upstream = [part.contiguous().numpy() for part in sums.grad.split(CHUNK, dim=1)]

        def gradient(span: slice) -> Array:
            layer = wiring.gene_of[span], self._mean[span]
            parts = (
                weight_gradient(own[span], *layer, up)
                for own, up in zip(calls, upstream, strict=True)
            )
            return np.sum(list(parts), axis=0)

        parts = share(gradient, spans(len(self._mean), VARIANTS_PER_TASK))
        self._first.grad = tensor(np.concatenate(list(parts)) * self._scale)
        self._optimiser.step()
        self._shrink()

    @torch.no_grad()
    def _shrink(self) -> None:
        """The lasso as a proximal step at Adam's own pace, which leaves weights at exactly 0."""
        gradient = self._first.grad
        assert gradient is not None
        self._squares.mul_(BETA2).addcmul_(gradient, gradient, value=1 - BETA2)
        self._steps += 1
        pace = self.choice[1] / ((self._squares / (1 - BETA2**self._steps)).sqrt() + 1e-8)
        self._first.copy_(
            self._first.sign() * (self._first.abs() - self._lasso * pace).clamp_min(0)
        )


def _per_standard_deviation(mean: Floats) -> Array:
    return (1 / np.sqrt(mean * (1 - mean / 2) + 1e-6)).astype(np.float32)


def _sums(wiring: Wiring, mean: Floats, effects: Floats, chunks: Any) -> Tensor:
    return tensor(
        np.hstack(
            [
                gene_sums(chunk, wiring.gene_of, mean, effects, wiring.layer_ends[0])
                for chunk in chunks
            ]
        )
    )


def _log_odds(
    layers: UpperLayers,
    mean: Floats,
    effects: Floats,
    chunks: Scratch,
    people: int,
    share: Map = map,
) -> Floats:
    @torch.no_grad()
    def part(chunk: int) -> Tensor:
        output: Tensor = layers.eval()(_sums(layers.wiring, mean, effects, [chunks[chunk]]))
        return output

    parts = list(share(part, range(len(chunks))))
    log_odds: Floats = torch.cat(parts)[:people].double().numpy()
    return log_odds


def _layers_of(weights: Weights) -> UpperLayers:
    layers = UpperLayers(Wiring.saved_in(weights))
    layers.load_state_dict(
        {name: tensor(weights[f"layers/{name}"]) for name in layers.state_dict()}
    )
    return layers


def path_importance(view: View, places: Array, weights: Weights) -> tuple[Floats, Floats]:
    """The importance of each variant, scaled so that the best is 1, and of each node."""
    variants, nodes = _layers_of(weights).path_sums(
        weights["effects"] / _per_standard_deviation(_mean(view, places))
    )
    return variants / variants.max(initial=1e-30), nodes


def score(weights: Weights, genotypes: Genotypes) -> Floats:
    layers, parts = _layers_of(weights), []
    for span in spans(genotypes.sample_count, SCORED_AT_ONCE):
        some = genotypes.for_people(np.arange(genotypes.sample_count)[span])
        chunks = pack_chunks(some, np.arange(some.sample_count), threads=1)
        parts.append(
            _log_odds(layers, weights["mean"], weights["effects"], chunks, some.sample_count)
        )
    intercept, slope = weights["calibration"]
    log_odds: Floats = intercept + slope * np.concatenate(parts)
    return log_odds
