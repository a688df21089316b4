"""What every batched trainer shares. A batch of networks is one (networks, weights) tensor."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import torch
from torch import Tensor

from snplearn.core.errors import InputError

# (weights, which networks of the batch they belong to) -> one loss per network
Loss = Callable[[Tensor, Tensor], Tensor]
LossAndGradient = Callable[[Tensor, Tensor], tuple[Tensor, Tensor]]


@dataclass(frozen=True)
class Stopping:
    epochs: int = 1000
    patience: int = 10  # epochs without a new best validation loss


class Best:
    """Each network's least loss so far, with its weights and the epoch there."""

    def __init__(self, weights: Tensor, loss: Tensor) -> None:
        self.weights, self.loss = weights.clone(), loss.clone()
        self.epoch, self._now = torch.zeros_like(loss), 0

    def note(self, live: Tensor, weights: Tensor, loss: Tensor) -> Tensor:
        """Returns how many epochs each of the `live` networks has now gone without a gain."""
        better = loss < self.loss[live]
        self.weights[live[better]], self.loss[live[better]] = weights[better], loss[better]
        self._now += 1
        self.epoch[live[better]] = self._now
        return self._now - self.epoch[live]


def unpack(weights: Tensor, shapes: Sequence[tuple[int, int]]) -> list[Tensor]:
    """Each network's matrices, as (networks, rows, columns) views."""
    pieces = weights.split([math.prod(shape) for shape in shapes], dim=1)
    return [piece.unflatten(1, shape) for piece, shape in zip(pieces, shapes, strict=True)]


def with_gradient(loss: Loss) -> LossAndGradient:
    def both(weights: Tensor, live: Tensor) -> tuple[Tensor, Tensor]:
        weights = weights.detach().requires_grad_()
        values = loss(weights, live)
        return values.detach(), torch.autograd.grad(values.sum(), weights)[0]

    return both


def change_when_centred(log_odds: Callable[[Tensor], Tensor], inputs: Tensor) -> Tensor:
    """How far each input moves each person's log odds. To first order, so one pass serves all."""
    inputs = inputs.clone().requires_grad_()
    return torch.autograd.grad(log_odds(inputs).sum(), inputs)[0] * inputs.detach()


def require_finite(loss: Tensor) -> None:
    if not loss.isfinite().all():
        raise InputError("A network's loss is not a number. Check that method's settings.")
