"""The convolutional classifier of Jo et al. 2022, on the chosen variants in genome order."""

import math

import numpy as np
from scipy.special import expit

from snplearn.association.units import Ranking
from snplearn.core.arrays import Floats, Weights
from snplearn.core.parallel import spans
from snplearn.genotypes.matrix import Genotypes
from snplearn.methods.calibration import calibrate
from snplearn.methods.cnn.settings import CnnSettings
from snplearn.methods.results import Fitted
from snplearn.methods.view import View
from snplearn.networks.adam import Minibatch, minibatches, outputs_of, train
from snplearn.networks.batch import change_when_centred
from snplearn.networks.device import tensor, torch_device
from snplearn.networks.inputs import code_chi2, emphasis, encode
from snplearn.networks.sequence import Cnn
from snplearn.stats.coarsening import levels_for_size
from snplearn.stats.coding import Coding
from snplearn.traits.trait import Group

SCORED_AT_ONCE = 64


def fit(view: View, settings: CnnSettings) -> Fitted:
    """Importance is the root mean square change in log odds when a variant takes its mean."""
    places, channels = np.sort(view.places), settings.channels
    values = view.genotypes_of(view.fit, places).exact()
    coding = Coding.learn(values).coarse(levels_for_size(*values.shape))
    scale = np.ones((channels, len(places), 1), np.float32)
    if settings.emphasis:
        chi2 = code_chi2(encode(values, coding, channels), view.fit.trait, view.baseline(view.fit))
        # The same people chose these variants, so each one's odds start from those in the whole set.
        scale[..., 0] = emphasis(expit(chi2 / 2 - np.log(len(view.snp_set))), chi2.size)
    network, device = Cnn(channels, len(places), settings.sizes), torch_device(view.device)

    def batches(part: Group) -> list[Minibatch]:
        inputs = scale * encode(view.genotypes_of(part, places).exact(), coding, channels)
        offset, people = view.baseline(part), np.arange(len(part))
        return minibatches(
            tensor(inputs[None]).to(device), part.trait, offset, people, settings.batch
        )

    training = batches(view.fit.take(view.random("people").permutation(len(view.fit))))
    validation = batches(view.validation)
    start = network.start(view.random("start"))
    # Thousands of variants would each pass on the filters' biases, and one step would kill the dense layer.
    network.layers(start[None])[1].zero_()
    if view.lessons:
        epochs = math.ceil(np.median(view.lessons.choices["epochs"]))
        settings = settings.model_copy(update={"epochs": epochs, "patience": epochs})
    best = train(network, start, training, validation, settings, view.random("order"))
    trained, view.choices["epochs"] = best.weights, best.epoch.item()
    weights = coding._asdict() | {
        "sizes": np.array([channels, *settings.sizes]),
        "scale": scale,
        "network": trained.cpu().numpy(),
        "calibration": calibrate(view, outputs_of(network, trained, validation)[0]),
    }
    squares, layers = np.zeros(len(places)), network.layers(trained)
    for part in training:
        change = change_when_centred(lambda inputs: network.outputs(layers, inputs), part.inputs)
        squares += change[0].sum(dim=0).square().sum(dim=1).cpu().numpy()
    return Fitted(places, weights, Ranking.by_importance(places, np.sqrt(squares / len(view.fit))))


def score(weights: Weights, genotypes: Genotypes) -> Floats:
    channels, *sizes = weights["sizes"].tolist()
    network = Cnn(channels, len(genotypes), sizes)
    values, coding, trained = (
        genotypes.exact(),
        Coding.saved_in(weights),
        network.layers(tensor(weights["network"])),
    )
    parts = [
        network.outputs(
            trained,
            tensor(weights["scale"] * encode(values[:, span].copy(), coding, channels))[None],
        )[0]
        for span in spans(genotypes.sample_count, SCORED_AT_ONCE)
    ]
    intercept, slope = weights["calibration"]
    log_odds: Floats = intercept + slope * np.concatenate(parts)
    return log_odds
