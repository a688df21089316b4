"""Windows of neighbouring variants, each measured by a small network of its own."""

from typing import Any

import numpy as np
from scipy.special import expit, logit, softmax

from snplearn.arrays import MISSING, Array, Floats, Indices
from snplearn.genotypes.coding import Coding
from snplearn.methods.view import View
from snplearn.networks.adam import log_odds_of, minibatches, train
from snplearn.networks.device import torch_device
from snplearn.networks.sequence import SequenceNetwork
from snplearn.seeds import stream
from snplearn.stats.logistic import log_loss

FOLDS = 5  # three train, one stops the training and one measures: 60:20:20
NO_VARIANT = -1
EVEN_WEIGHT, CAUSAL_WEIGHT = 4, 16
# Windows in a batch, and the most calls that they may hold.
BATCH_LIMITS = {"cpu": (48, 1 << 23), "cuda": (2048, 1 << 27)}


def channels_of(settings: dict[str, Any]) -> int:
    return 2 if settings["heterozygosity"] else 1


def encode(values: Array, coding: Coding, channels: int) -> Array:
    """(channels, variants, people): centred dosage, then what heterozygosity adds to it."""
    return np.stack(coding.encode(values)[:channels])


def association(codes: Array, status: Floats, offset: Floats) -> Floats:
    """Each code's chi-square against status, by the score test."""
    error = (status - expit(offset)).astype(np.float32)
    chi2: Floats = (codes @ error) ** 2 / (np.vecdot(codes, codes) * error.var() + 1)
    return chi2


def emphasis(chance: Floats, inputs: int) -> Floats:
    """The scale of an input, from its chance of being causal.

    A few hundred people cannot otherwise teach a network which of its many inputs matter.
    """
    return np.sqrt(EVEN_WEIGHT / inputs + CAUSAL_WEIGHT * chance).astype(np.float32)


class WindowTrainer:
    """Trains on one split's fit people, whom it deals into folds once, by status."""

    def __init__(self, view: View, network: SequenceNetwork, settings: dict[str, Any]) -> None:
        self.network, self._settings, self._device = network, settings, torch_device(view.device)
        self._key = (view.key[0], "windows", view.split)
        order = stream(*self._key, "folds").permutation(len(view.fit.people))
        fold = np.empty_like(order)
        fold[order[np.argsort(view.fit.status[order], kind="stable")]] = (
            np.arange(len(order)) % FOLDS
        )
        part, self._fold = view.fit.take(order), fold[order]
        self._genotypes, self.status = view.genotypes.of(part.people), part.status
        self.offset = logit(part.status.mean()) + view.offset(part)
        self.starts = [network.start(stream(*self._key, "start", turn)) for turn in range(FOLDS)]
        windows, calls = BATCH_LIMITS[self._device.type]
        self.batch = int(np.clip(calls // (network.variants * len(order)), 1, windows))

    def people(self, turn: int) -> tuple[Indices, Indices, Indices]:
        """Who trains, who stops the training and who measures, in one turn of the folds."""
        role = (self._fold - turn) % FOLDS
        return np.flatnonzero(role > 1), np.flatnonzero(role == 1), np.flatnonzero(role == 0)

    def order(self, turn: int) -> np.random.Generator:
        """The stream that shuffles the minibatches."""
        return stream(*self._key, "order", turn)

    def inputs(self, windows: Indices, turn: int) -> Array:
        """(windows, channels, variants, people), from (windows, variants) places."""
        places, rows = np.unique(windows, return_inverse=True)
        values = self._genotypes.exact(places.clip(0))
        values[places == NO_VARIANT] = MISSING
        codes = encode(values, Coding.learn(values), channels_of(self._settings))
        inputs = codes[:, rows].swapaxes(0, 1)
        if self._settings["emphasis"]:
            training = self.people(turn)[0]
            chi2 = association(
                codes.take(training, -1), self.status[training], self.offset[training]
            )
            chance = softmax(
                chi2[:, rows].swapaxes(0, 1) / 2, axis=(1, 2)
            )  # of one cause per window
            inputs *= emphasis(chance, chance[0].size)[..., None]
        return inputs

    def measure(self, windows: Indices, turn: int) -> dict[str, Floats]:
        """Each window's `gain` in log-loss over the covariates alone, and its `accuracy`."""
        inputs, people = self.inputs(windows, turn), self.people(turn)
        fit, validation, test = (
            minibatches(
                inputs, self.status, self.offset, part, self._settings["batch"], self._device
            )
            for part in people
        )
        weights = train(
            self.network, self.starts[turn], fit, validation, self._settings, self.order(turn)
        )
        return self.judge(log_odds_of(self.network, weights, validation + test), turn)

    def judge(self, log_odds: Floats, turn: int) -> dict[str, Floats]:
        """From the log odds of the people who stopped the training, and then of those who measure.

        The gain uses both. That flatters every window alike, and it halves the noise.
        """
        _, stopping, measuring = self.people(turn)
        status, offset = (array[np.r_[stopping, measuring]] for array in (self.status, self.offset))
        gain = log_loss(offset, status) - log_loss(offset + log_odds, status)
        right = (offset + log_odds > 0) == (status == 1)
        return {"gain": gain.mean(axis=1), "accuracy": right[:, len(stopping) :].mean(axis=1)}
