"""The feed-forward classifier of Monk et al. 2021, trained by scaled conjugate gradient."""

import numpy as np
import torch
from scipy.special import softmax
from torch import Tensor

from snplearn.association.units import Ranking
from snplearn.core.arrays import Array, Floats, Weights
from snplearn.genotypes.matrix import Genotypes
from snplearn.methods.calibration import TEMPERATURE, calibrate
from snplearn.methods.mlp.settings import MlpSettings
from snplearn.methods.results import Fitted
from snplearn.methods.view import View
from snplearn.networks.batch import Stopping, change_when_centred
from snplearn.networks.device import tensor
from snplearn.networks.perceptron import Examples, Perceptron
from snplearn.stats.coarsening import levels_for_size
from snplearn.stats.coding import Coding
from snplearn.traits.trait import Group


def fit(view: View, settings: MlpSettings) -> Fitted:
    """Train one network per `sparsity` as a batch, and mix them by their validation loss.

    Importance is the root mean square change in log odds when a variant takes its mean.
    """
    coding = Coding.learn(view.genotypes_of(view.fit).exact())
    coding = coding.coarse(levels_for_size(len(view.places), len(view.fit)))
    codes = 2 if settings.heterozygosity else 1
    network = Perceptron([codes * len(view.places), *settings.hidden, 1])

    def examples(part: Group) -> Examples:
        inputs = _inputs(network, coding, view.genotypes_of(part).exact())
        return Examples.of_trait(inputs, part.trait, view.baseline(part))

    training, validation = examples(view.fit), examples(view.validation)
    # Noise in a weight's gradient grows as the root of the people, so the lasso does too.
    sparsity = tensor(settings.sparsity) * len(view.fit) ** 0.5
    start = torch.stack([network.start(view.random(index)) for index in range(len(sparsity))])
    decay = torch.full_like(sparsity, settings.weight_decay)

    def train(rows: slice, checked: Examples | None, epochs: int) -> tuple[Tensor, Tensor, Tensor]:
        stopping = Stopping(epochs, settings.patience)
        return network.train(
            start[rows], training, checked, decay[rows], sparsity[rows], stopping, view.device
        )

    if view.lessons:
        lengths = np.ceil(np.median(view.lessons.choices["epochs"], axis=0)).astype(int)
        trained = torch.cat(
            [train(slice(row, row + 1), None, each)[0] for row, each in enumerate(lengths)]
        )
        mix = view.lessons.choices["mix"].mean(axis=0)
    else:
        trained, loss, epochs = train(slice(None), validation, settings.epochs)
        mix = softmax(-loss.double().numpy() * len(view.validation) / TEMPERATURE)
        view.choices.update(mix=mix, epochs=epochs.numpy())
    intercept, slope = calibrate(
        view, mix @ network.outputs(trained, validation.inputs)[:, 0].numpy()
    )
    weights = coding._asdict() | {
        "sizes": np.array(network.sizes),
        "networks": trained.numpy(),
        "mix": slope * mix,
        "base": np.array([intercept]),
    }
    importance = _importance(network, trained, mix, training.inputs, len(view.places))
    return Fitted(view.places, weights, Ranking.by_importance(view.places, importance))


def score(weights: Weights, genotypes: Genotypes) -> Floats:
    network = Perceptron(weights["sizes"].tolist())
    inputs = _inputs(network, Coding.saved_in(weights), genotypes.exact())
    each = network.outputs(tensor(weights["networks"]), inputs)[:, 0].numpy()
    log_odds: Floats = weights["base"] + weights["mix"] @ each
    return log_odds


def _inputs(network: Perceptron, coding: Coding, values: Array) -> Tensor:
    return tensor(np.concatenate(coding.encode(values))[: network.sizes[0]])


def _importance(
    network: Perceptron, trained: Tensor, mix: Floats, inputs: Tensor, variants: int
) -> Floats:
    change = change_when_centred(lambda x: tensor(mix) @ network.outputs(trained, x)[:, 0], inputs)
    change = change.unflatten(0, (-1, variants)).sum(dim=0)
    importance: Floats = change.square().mean(dim=1).sqrt().numpy()
    return importance
