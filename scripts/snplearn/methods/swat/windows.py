"""Windows of neighbouring variants, each measured by a small network of its own."""

import numpy as np
import torch
from scipy.special import softmax

from snplearn.core.arrays import MISSING, Array, Floats, Indices
from snplearn.core.parallel import spans
from snplearn.core.seeds import stream
from snplearn.methods.swat.settings import SwatSettings
from snplearn.methods.view import View
from snplearn.networks.adam import minibatches, outputs_of, train
from snplearn.networks.device import tensor, torch_device
from snplearn.networks.inputs import code_chi2, emphasis, encode
from snplearn.networks.sequence import SequenceNetwork
from snplearn.stats.coding import Coding

FOLDS = 5  # three train, one stops the training and one measures: 60:20:20
NO_VARIANT = -1
# Windows in a batch, and the most calls that they may hold.
BATCH_LIMITS = {"cpu": (48, 1 << 23), "cuda": (2048, 1 << 27)}


class WindowTrainer:
    """Trains on one split's fit people, whom it deals into folds once, by stratum."""

    def __init__(self, view: View, network: SequenceNetwork, settings: SwatSettings) -> None:
        self.network, self._settings, self._device = network, settings, torch_device(view.device)
        self._key = (view.seed, "windows", view.split)
        order = stream(*self._key, "folds").permutation(len(view.fit))
        fold = np.empty_like(order)
        fold[order[np.argsort(view.fit.trait.strata[order], kind="stable")]] = (
            np.arange(len(order)) % FOLDS
        )
        part, self._fold = view.fit.take(order), fold[order]
        self._genotypes, self.trait = view.genotypes.for_people(part.people), part.trait
        self.offset = view.baseline(part)
        self.starts = [network.start(stream(*self._key, "start", turn)) for turn in range(FOLDS)]
        batches = {
            name: int(np.clip(calls // (network.variants * len(order)), 1, windows))
            for name, (windows, calls) in BATCH_LIMITS.items()
        }
        self.cpu_batch, self.batch = batches["cpu"], batches[self._device.type]

    def folds(self, turn: int) -> tuple[Indices, Indices, Indices]:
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
        codes = encode(values, Coding.learn(values), self._settings.channels)
        inputs = codes[:, rows].swapaxes(0, 1)
        if self._settings.emphasis:
            training = self.folds(turn)[0]
            chi2 = code_chi2(
                codes.take(training, -1), self.trait.take(training), self.offset[training]
            )
            chance = softmax(
                chi2[:, rows].swapaxes(0, 1) / 2, axis=(1, 2)
            )  # of one cause per window
            inputs *= emphasis(chance, chance[0].size)[..., None]
        return inputs

    def measure(self, windows: Indices, turn: int) -> dict[str, Floats]:
        """Each window's `gain` in log-loss over the covariates alone, and its `accuracy`."""
        # A GPU's batch is put together there, so that it needs no more of the host's memory.
        pieces = (self.inputs(windows[span], turn) for span in spans(len(windows), self.cpu_batch))
        inputs = torch.cat([tensor(piece).to(self._device) for piece in pieces])
        fit, validation, test = (
            minibatches(inputs, self.trait, self.offset, part, self._settings.batch)
            for part in self.folds(turn)
        )
        weights = train(
            self.network,
            self.starts[turn],
            fit,
            validation,
            self._settings,
            self.order(turn),
            self._settings.grace,
        ).weights
        return self.judge(outputs_of(self.network, weights, validation + test), turn)

    def judge(self, log_odds: Floats, turn: int) -> dict[str, Floats]:
        """From the log odds of the people who stopped the training, and then of those who measure.

        The gain uses both. That flatters every window alike, and it halves the noise.
        """
        _, stopping, measuring = self.folds(turn)
        held_out = np.r_[stopping, measuring]
        trait, offset = self.trait.take(held_out), self.offset[held_out]
        gain = trait.loss(offset) - trait.loss(offset + log_odds)
        right = trait.is_called_right(offset + log_odds)
        return {"gain": gain / len(held_out), "accuracy": right[:, len(stopping) :].mean(axis=1)}
