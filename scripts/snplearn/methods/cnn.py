"""The convolutional classifier of Jo et al. 2022, on the chosen variants in genome order."""

from typing import Any

import numpy as np
from scipy.special import expit, logit

from snplearn.arrays import Floats, Weights
from snplearn.genotypes.coding import Coding
from snplearn.genotypes.matrix import Genotypes
from snplearn.methods.calibration import calibrate
from snplearn.methods.view import Fitted, Part, View, ranked
from snplearn.methods.windows import association, channels_of, emphasis, encode
from snplearn.networks.adam import Minibatch, log_odds_of, minibatches, train
from snplearn.networks.batch import change_when_centred
from snplearn.networks.device import tensor, torch_device
from snplearn.networks.sequence import Cnn
from snplearn.parallel import spans
from snplearn.stats.coarsening import levels_for_size

SCORED_AT_ONCE = 64
_SIZES = ["kernel", "filters", "dense"]


def fit(view: View, settings: dict[str, Any]) -> Fitted:
    """Importance is the root mean square change in log odds when a variant takes its mean."""
    places, channels = np.sort(view.places), channels_of(settings)
    values, base = view.genotypes_of(view.fit, places).exact(), logit(view.fit.status.mean())
    coding = Coding.learn(values).coarse(levels_for_size(*values.shape))
    scale = np.ones((channels, len(places), 1), np.float32)
    if settings["emphasis"]:
        chi2 = association(
            encode(values, coding, channels), view.fit.status, base + view.offset(view.fit)
        )
        # The same people chose these variants, so each one's odds start from those in the whole set.
        scale[..., 0] = emphasis(expit(chi2 / 2 - np.log(len(view.pool))), chi2.size)
    network, device = Cnn(channels, len(places), settings), torch_device(view.device)

    def batches(part: Part) -> list[Minibatch]:
        inputs = scale * encode(view.genotypes_of(part, places).exact(), coding, channels)
        offset, people = base + view.offset(part), np.arange(len(part.people))
        return minibatches(inputs[None], part.status, offset, people, settings["batch"], device)

    training = batches(view.fit.take(view.random("people").permutation(len(view.fit.people))))
    validation = batches(view.validation)
    start = network.start(view.random("start"))
    # Thousands of variants would each pass on the filters' biases, and one step would kill the dense layer.
    network.layers(start[None])[1].zero_()
    trained = train(network, start, training, validation, settings, view.random("order"))
    weights = coding._asdict() | {
        "sizes": np.array([channels, *(settings[name] for name in _SIZES)]),
        "scale": scale,
        "network": trained.cpu().numpy(),
        "calibration": calibrate(view, log_odds_of(network, trained, validation)[0]),
    }
    squares, layers = np.zeros(len(places)), network.layers(trained)
    for part in training:
        change = change_when_centred(lambda inputs: network.outputs(layers, inputs), part.inputs)
        squares += change[0].sum(dim=0).square().sum(dim=1).cpu().numpy()
    return Fitted(places, weights, ranked(places, np.sqrt(squares / len(view.fit.people))))


def score(weights: Weights, genotypes: Genotypes) -> Floats:
    channels, *sizes = weights["sizes"].tolist()
    network = Cnn(channels, len(genotypes), dict(zip(_SIZES, sizes, strict=True)))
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
        for span in spans(genotypes.people, SCORED_AT_ONCE)
    ]
    intercept, slope = weights["calibration"]
    log_odds: Floats = intercept + slope * np.concatenate(parts)
    return log_odds
