"""Adam on a batch of sequence networks, each with its own inputs, weights and early stop."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.optim.adam import adam

from snplearn.core.arrays import Floats, Indices
from snplearn.networks.batch import Best, require_finite
from snplearn.networks.device import tensor
from snplearn.networks.losses import LOSSES, PersonLoss
from snplearn.networks.sequence import SequenceNetwork
from snplearn.networks.settings import SequenceSettings
from snplearn.traits.trait import Trait

# Gains in validation log-likelihood: in all, and per epoch.
PROMISING, PACE = 3, 0.25
_ADAM: dict[str, Any] = {"beta1": 0.9, "beta2": 0.999, "eps": 1e-8, "weight_decay": 0}
_ADAM |= {"amsgrad": False, "maximize": False, "fused": True}


@dataclass(frozen=True)
class Minibatch:
    inputs: Tensor  # (networks, channels, variants, people)
    values: Tensor  # of the trait
    offset: Tensor
    person_loss: PersonLoss

    def loss(self, scores: Tensor) -> Tensor:
        """Each network's loss, summed over the people."""
        return self.person_loss(scores + self.offset, self.values.expand_as(scores)).sum(dim=1)


def minibatches(
    inputs: Tensor, trait: Trait, offset: Floats, people: Indices, size: int
) -> list[Minibatch]:
    """Cut `people` into parts of `size`, on the inputs' device. They are the last axis of each array."""
    values, shift = (
        tensor(each).to(inputs.device) for each in (trait.values, trait.exposed(offset))
    )

    def one(part: Tensor) -> Minibatch:
        return Minibatch(inputs[..., part], values[part], shift[part], LOSSES[trait.family])

    return list(map(one, torch.tensor(people, device=inputs.device).split(size)))


def train(
    network: SequenceNetwork,
    start: Tensor,
    fit: list[Minibatch],
    validation: list[Minibatch],
    settings: SequenceSettings,
    rng: np.random.Generator,
    grace: int | None = None,
) -> Best:
    """Every network at its best validation loss. All start from the weights `start`.

    From epoch `grace` on, one that is not PROMISING must keep gaining on the offset alone, at PACE.
    """
    device = fit[0].inputs.device
    live = torch.arange(len(fit[0].inputs), device=device)
    weights = start.to(device).repeat(len(live), 1)
    best, layers = Best(weights, weights.new_full([len(live)], torch.inf)), network.layers(weights)
    momentum, squares = ([torch.zeros_like(layer) for layer in layers] for _ in range(2))
    steps = [weights.new_zeros(()) for _ in layers]
    constant = sum(part.loss(torch.zeros_like(part.values[None])) for part in validation)

    def loss(part: Minibatch, layers: list[Tensor]) -> Tensor:
        return part.loss(network.outputs(layers, part.inputs[live]))

    for epoch in range(1, settings.epochs + 1):
        for index in rng.permutation(len(fit)):
            leaves = [layer.detach().requires_grad_() for layer in layers]
            gradients = [
                each.contiguous()
                for each in torch.autograd.grad(loss(fit[index], leaves).sum(), leaves)
            ]
            adam(layers, gradients, momentum, squares, [], steps, lr=settings.rate, **_ADAM)
        checked = torch.stack([loss(part, layers) for part in validation]).sum(dim=0)
        weights = torch.cat([layer.flatten(1) for layer in layers], dim=1)
        failures = best.note(live, weights, checked)
        going = failures < settings.patience
        if epoch >= (grace or torch.inf):
            gain = constant - best.loss[live]
            going &= (gain > PROMISING) | ((gain > PACE * epoch) & (failures == 0))
        if not going.any():
            break
        if not going.all():
            live = live[going]
            layers, momentum, squares = (
                [x[going] for x in each] for each in (layers, momentum, squares)
            )
    require_finite(best.loss)
    return best


def outputs_of(network: SequenceNetwork, weights: Tensor, parts: list[Minibatch]) -> Floats:
    """(networks, people), without the offset."""
    layers = network.layers(weights)
    outputs = torch.cat([network.outputs(layers, part.inputs) for part in parts], dim=1)
    log_odds: Floats = outputs.cpu().double().numpy()
    return log_odds
