"""GenNet: a sparse network whose layers are genes and the Gene Ontology."""

import copy
from dataclasses import dataclass
from itertools import product
from typing import Any

import numpy as np
import pandas as pd
import torch
from scipy.special import logit
from torch import Tensor

from snplearn.arrays import Array, Floats, Weights
from snplearn.genotypes.matrix import Genotypes
from snplearn.methods.calibration import calibrate
from snplearn.methods.view import Fitted, Part, View, ranked
from snplearn.networks.batch import require_finite
from snplearn.networks.device import tensor
from snplearn.networks.packed import CHUNK, gene_sums, pack_chunks, weight_gradient
from snplearn.networks.sparse import UpperLayers, Wiring, wire
from snplearn.parallel import spans
from snplearn.stats.coarsening import coarse_means, levels_for_size
from snplearn.stats.logistic import log_loss

TUNING_CHUNKS = 20  # about 5,000 people
FIRST_CULL = 3  # epochs; the field halves there, and again at each doubling
SCORED_AT_ONCE = 4096
UPPER_EPSILON = 1e-3


@dataclass(frozen=True)
class People:
    chunks: Array
    status: Floats
    offset: Floats


def wiring_of(view: View, places: Array) -> tuple[Wiring, pd.DataFrame]:
    assert view.ontology is not None  # the registry makes the plan supply it
    variants = view.variants.iloc[places]
    return wire(variants["gene"].fillna("chromosome " + variants["chrom"]), view.ontology)


def fit(view: View, settings: dict[str, Any]) -> Fitted:
    """Importance is the sum over a variant's paths to the output, scaled so that the best is 1."""
    places = np.sort(view.require_common(settings["min_maf"]))
    wiring, _ = wiring_of(view, places)
    mean = 2 * view.variants["frequency"].to_numpy(np.float32)[places]
    mean = coarse_means(mean, levels_for_size(len(places), view.genotypes.people))
    training = load_people(
        view, view.fit.take(view.random("order").permutation(len(view.fit.people))), places
    )
    validation = load_people(view, view.validation, places)

    def trial(choice: tuple[int, float, float], chunks: int) -> Trial:
        return Trial(view, wiring, mean, training, validation, chunks, *choice)

    chunks, grid = (
        len(training.chunks),
        product(settings["batch"], settings["rate"], settings["lasso"]),
    )
    field, epochs = [trial(choice, min(chunks, TUNING_CHUNKS)) for choice in grid], FIRST_CULL
    while len(field) > 1:
        for each in field:
            each.train(min(epochs, settings["epochs"]), settings["patience"])
        field, epochs = (
            sorted(field, key=lambda each: min(each.losses))[: len(field) // 2],
            2 * epochs,
        )
    best = field[0] if chunks <= TUNING_CHUNKS else trial(field[0].choice, chunks)
    best.train(settings["epochs"], settings["patience"])

    effects, layers = best.kept
    weights = {
        f"layers/{name}": value.numpy() for name, value in layers.state_dict().items()
    } | vars(wiring)
    weights |= {
        "mean": mean,
        "effects": effects,
        "calibration": calibrate(
            view, _log_odds(layers, mean, effects, validation.chunks, len(validation.status))
        ),
    }
    return Fitted(places, weights, ranked(places, path_importance(weights)[0]))


def load_people(view: View, part: Part, places: Array) -> People:
    genotypes = view.genotypes_of(part.in_store_order(), places)
    chunks = pack_chunks(genotypes, part.people.argsort().argsort(), view.threads)
    return People(chunks, part.status, logit(view.fit.status.mean()) + view.offset(part))


class Trial:
    """One choice of batch size, learning rate and lasso, which can be trained further."""

    def __init__(
        self,
        view: View,
        wiring: Wiring,
        mean: Floats,
        training: People,
        validation: People,
        chunks: int,
        batch: int,
        rate: float,
        lasso: float,
    ) -> None:
        self.choice = (batch, rate, lasso)
        self.losses: list[float] = []
        self._training, self._validation, self._chunks, self._mean = (
            training,
            validation,
            chunks,
            mean,
        )
        self._rng, self._scale = view.random("batches"), _per_standard_deviation(mean)
        self._first, self._layers = torch.zeros(len(mean), requires_grad=True), UpperLayers(wiring)
        # Batch norm leaves most biases almost no gradient, which Adam would blow up into a random walk.
        upper: dict[str, Any] = {"params": self._layers.parameters(), "eps": UPPER_EPSILON}
        self._optimiser = torch.optim.Adam([{"params": [self._first]}, upper], rate)
        # In standard errors of a weight's gradient, so that one grid suits every size of study.
        self._lasso = (
            lasso * training.status.std() / np.sqrt(min(chunks * CHUNK, len(training.status)))
        )
        self.kept = self._effects(), self._layers

    def train(self, epochs: int, patience: int) -> None:
        while (
            len(self.losses) < epochs
            and len(self.losses) - np.argmin([np.inf, *self.losses]) < patience
        ):
            order = self._rng.permutation(self._chunks)
            for span in spans(self._chunks, self.choice[0] // CHUNK):
                self._step(np.sort(order[span]))
            people, effects = self._validation, self._effects()
            log_odds = _log_odds(
                self._layers, self._mean, effects, people.chunks, len(people.status)
            )
            loss = float(log_loss(log_odds - log_odds.mean() + people.offset, people.status).mean())
            require_finite(tensor([loss]))
            if loss < min(self.losses, default=np.inf):
                self.kept = effects, copy.deepcopy(self._layers)
            self.losses.append(loss)

    def _effects(self) -> Array:
        """The first layer's weights per ALT allele."""
        effects: Array = self._first.detach().numpy() * self._scale
        return effects

    def _step(self, chunks: Array) -> None:
        people, wiring = self._training, self._layers.wiring
        rows = (chunks[:, None] * CHUNK + np.arange(CHUNK)).ravel()
        rows = rows[rows < len(people.status)]
        if len(rows) < CHUNK // 8 and len(people.status) > CHUNK:
            return  # the last few people alone would be a very noisy batch
        sums = _sums(
            wiring, self._mean, self._effects(), [people.chunks[chunk] for chunk in chunks]
        ).requires_grad_()
        log_odds = self._layers.train()(sums[:, : len(rows)]) + tensor(people.offset[rows])
        self._optimiser.zero_grad()
        torch.nn.functional.binary_cross_entropy_with_logits(
            log_odds, tensor(people.status[rows])
        ).backward()
        assert sums.grad is not None
        upstream = (part.contiguous().numpy() for part in sums.grad.split(CHUNK, dim=1))
        gradients = [
            weight_gradient(people.chunks[c], wiring.gene_of, self._mean, u)
            for c, u in zip(chunks, upstream, strict=True)
        ]
        self._first.grad = tensor(np.sum(gradients, axis=0) * self._scale)
        self._optimiser.step()
        self._shrink()

    @torch.no_grad()
    def _shrink(self) -> None:
        """The lasso as a proximal step at Adam's own pace, which leaves weights at exactly 0."""
        state = self._optimiser.state[self._first]
        pace = self.choice[1] / ((state["exp_avg_sq"] / (1 - 0.999 ** state["step"])).sqrt() + 1e-8)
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


@torch.no_grad()
def _log_odds(
    layers: UpperLayers, mean: Floats, effects: Floats, chunks: Array, people: int
) -> Floats:
    parts = [layers.eval()(_sums(layers.wiring, mean, effects, [chunk])) for chunk in chunks]
    log_odds: Floats = torch.cat(parts)[:people].double().numpy()
    return log_odds


def _layers_of(weights: Weights) -> UpperLayers:
    layers = UpperLayers(Wiring.saved_in(weights))
    layers.load_state_dict(
        {name: tensor(weights[f"layers/{name}"]) for name in layers.state_dict()}
    )
    return layers


def path_importance(weights: Weights) -> tuple[Floats, Floats]:
    """Of each variant, scaled so that the best is 1, and of each node."""
    variants, nodes = _layers_of(weights).path_sums(
        weights["effects"] / _per_standard_deviation(weights["mean"])
    )
    return variants / max(variants.max(), 1e-30), nodes


def score(weights: Weights, genotypes: Genotypes) -> Floats:
    layers, parts = _layers_of(weights), []
    for span in spans(genotypes.people, SCORED_AT_ONCE):
        some = genotypes.of(np.arange(genotypes.people)[span])
        chunks = pack_chunks(some, np.arange(some.people), threads=1)
        parts.append(_log_odds(layers, weights["mean"], weights["effects"], chunks, some.people))
    intercept, slope = weights["calibration"]
    log_odds: Floats = intercept + slope * np.concatenate(parts)
    return log_odds
