"""A window's network in torch's own layers, trained alone: the oracle and the benchmark's peer."""

import copy

import numpy as np
import torch
from torch import nn

from snplearn.networks.adam import PACE, PROMISING


def window_module(channels, settings):
    filters, pooled = settings.filters, (settings.window - settings.kernel + 1) // 2
    return nn.Sequential(
        nn.Conv1d(channels, filters, settings.kernel),
        nn.ReLU(),
        nn.MaxPool1d(2),
        nn.Flatten(),
        nn.Linear(filters * pooled, settings.dense),
        nn.ReLU(),
        nn.Linear(settings.dense, 1),
        nn.Flatten(0),
    )


def train_alone(trainer, inputs, turn, settings):
    """The held-out log odds of one window, from its (channels, variants, people) inputs."""
    module = window_module(len(inputs), settings)
    nn.utils.vector_to_parameters(trainer.starts[turn].clone(), module.parameters())
    optimiser = torch.optim.Adam(module.parameters(), settings.rate)
    arrays = inputs.transpose(2, 0, 1), trainer.trait.values, trainer.offset
    training, stopping, measuring = trainer.folds(turn)

    def examples(people):
        return [torch.tensor(array[people], dtype=torch.float32) for array in arrays]

    def loss(x, status, offset):
        return nn.functional.binary_cross_entropy_with_logits(
            module(x) + offset, status, reduction="sum"
        )

    size = settings.batch
    batches = list(map(examples, np.split(training, range(size, len(training), size))))
    validation, order = examples(stopping), trainer.order(turn)
    constant = nn.functional.binary_cross_entropy_with_logits(
        validation[2], validation[1], reduction="sum"
    )
    best, least, waited = None, np.inf, 0
    for epoch in range(1, settings.epochs + 1):
        for index in order.permutation(len(batches)):
            optimiser.zero_grad()
            loss(*batches[index]).backward()
            optimiser.step()
        with torch.no_grad():
            checked = loss(*validation)
        waited += 1
        if checked < least:
            best, least, waited = copy.deepcopy(module.state_dict()), checked, 0
        hopeless = constant - least <= PROMISING and (waited or constant - least <= PACE * epoch)
        if waited == settings.patience or (hopeless and epoch >= (settings.grace or np.inf)):
            break
    module.load_state_dict(best)
    with torch.no_grad():
        return module(examples(np.r_[stopping, measuring])[0]).numpy()
