"""Feed-forward tanh networks."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import torch
from torch import Tensor

from snplearn.core.arrays import Floats
from snplearn.networks.batch import Stopping, unpack, with_gradient
from snplearn.networks.device import tensor, torch_device
from snplearn.networks.losses import LOSSES, PersonLoss
from snplearn.networks.scg import minimise
from snplearn.traits.trait import Trait


@dataclass(frozen=True)
class Examples:
    inputs: Tensor  # (inputs, people)
    labels: Tensor  # the trait's values, or classes as integers
    offset: Tensor
    person_loss: PersonLoss

    @classmethod
    def of_trait(cls, inputs: Tensor, trait: Trait, offset: Floats) -> Examples:
        return cls(
            inputs, tensor(trait.values), tensor(trait.exposed(offset)), LOSSES[trait.family]
        )

    def to(self, device: torch.device) -> Examples:
        return Examples(
            self.inputs.to(device), self.labels.to(device), self.offset.to(device), self.person_loss
        )

    def loss(self, outputs: Tensor) -> Tensor:
        """Each network's mean loss, from (networks, outputs, people)."""
        labels = self.labels.expand(len(outputs), -1)
        return self.person_loss((outputs + self.offset).squeeze(1), labels).mean(dim=1)


class Perceptron:
    """The shape of a network: its number of inputs, then of units in each layer."""

    def __init__(self, sizes: Sequence[int]) -> None:
        self.sizes = [int(size) for size in sizes]
        self._shapes = [(out, width) for into, out in pairwise(self.sizes) for width in (into, 1)]

    def layers(self, weights: Tensor) -> list[tuple[Tensor, Tensor]]:
        """Each layer's (networks, out, in) matrix and (networks, out, 1) bias, as views."""
        shaped = unpack(weights, self._shapes)
        return list(zip(shaped[::2], shaped[1::2], strict=True))

    def start(self, rng: np.random.Generator) -> Tensor:
        """Random weights for one network, small enough that it starts out nearly linear."""
        pieces = [
            rng.normal(0, 0.5 / np.sqrt(into), out * into) if is_matrix else np.zeros(out)
            for into, out in pairwise(self.sizes)
            for is_matrix in (True, False)
        ]
        return torch.tensor(np.concatenate(pieces), dtype=torch.float32)

    def first_sums(self, weights: Tensor, inputs: Tensor) -> Tensor:
        matrix, bias = self.layers(weights)[0]
        return torch.baddbmm(bias, matrix, inputs.expand(len(weights), -1, -1))

    def finish(self, weights: Tensor, sums: Tensor) -> Tensor:
        """(networks, outputs, people) from the first layer's sums."""
        for matrix, bias in self.layers(weights)[1:]:
            sums = torch.baddbmm(bias, matrix, sums.tanh())
        return sums

    def outputs(self, weights: Tensor, inputs: Tensor) -> Tensor:
        return self.finish(weights, self.first_sums(weights, inputs))

    def penalty(self, weights: Tensor, decay: Tensor, sparsity: Tensor) -> Tensor:
        """Weight decay, and a group lasso that switches whole inputs off."""
        matrices = [matrix for matrix, _ in self.layers(weights)]
        squares = [matrix.square().sum(dim=1) for matrix in matrices]
        per_input = (squares[0] + 1e-4).sqrt()
        return decay / 2 * torch.cat(squares, dim=1).sum(dim=1) + sparsity * per_input.sum(dim=1)

    def train(
        self,
        start: Tensor,
        fit: Examples,
        validation: Examples | None,
        decay: Tensor,
        sparsity: Tensor,
        stopping: Stopping,
        device: str = "cpu",
    ) -> tuple[Tensor, Tensor, Tensor]:
        """The best weights of each network, their validation loss and their epoch, back on the CPU."""
        place = torch_device(device)
        start, decay, sparsity = start.to(place), decay.to(place), sparsity.to(place)
        fit, validation = fit.to(place), validation.to(place) if validation else None

        def objective(weights: Tensor, live: Tensor) -> Tensor:
            penalty = self.penalty(weights, decay[live], sparsity[live]) / len(fit.labels)
            return fit.loss(self.outputs(weights, fit.inputs)) + penalty

        def check(weights: Tensor, _live: Tensor) -> Tensor:
            assert validation is not None
            return validation.loss(self.outputs(weights, validation.inputs))

        best = minimise(with_gradient(objective), check if validation else None, start, stopping)
        return best.weights.cpu(), best.loss.cpu(), best.epoch.cpu()
