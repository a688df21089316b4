"""Møller's scaled conjugate gradient (1993), on a batch of networks that each stop on their own."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor

from snplearn.errors import InputError

# (weights, which networks of the batch they belong to) -> one loss per network
Loss = Callable[[Tensor, Tensor], Tensor]
LossAndGradient = Callable[[Tensor, Tensor], tuple[Tensor, Tensor]]

# The paper's step of 5e-5 for the curvature is lost in float32 rounding.
SIGMA = 2e-3
FIRST_LAMBDA = 5e-7


@dataclass(frozen=True)
class Stopping:
    epochs: int = 1000
    patience: int = 10  # steps without a new best validation loss
    min_gradient: float = 1e-6

    @classmethod
    def of(cls, settings: dict[str, Any]) -> "Stopping":
        return cls(settings["epochs"], settings["patience"])


def minimise(
    objective: LossAndGradient, validation: Loss | None, start: Tensor, stopping: Stopping
) -> tuple[Tensor, Tensor]:
    """Each row of `start` is a network. Returns the weights at its best validation loss, and that.

    With no validation, the training loss takes its place.
    """
    live = torch.arange(len(start), device=start.device)
    weights, best = start.clone(), start.clone()
    loss, gradient = objective(weights, live)
    best_loss = validation(weights, live) if validation else loss.clone()
    direction = -gradient
    damping, failures = torch.full_like(loss, FIRST_LAMBDA), torch.zeros_like(live)
    for epoch in range(1, stopping.epochs + 1):
        length2 = _dot(direction, direction).clamp_min(1e-30)
        probe = (SIGMA / length2.sqrt())[:, None]
        probed = objective(weights + probe * direction, live)[1]
        curvature = _dot(direction, (probed - gradient) / probe)
        # Where the surface curves down, raise the damping until it curves up.
        concave = curvature + damping * length2 <= 0
        damping = torch.where(concave, -2 * curvature / length2 + 1e-12, damping)
        curvature = curvature + damping * length2
        slope = -_dot(direction, gradient)
        trial = weights + (slope / curvature)[:, None] * direction
        trial_loss, trial_gradient = objective(trial, live)
        agreement = (2 * curvature * (loss - trial_loss) / slope**2).nan_to_num(-1, 1, -1)
        moved = agreement > 0

        restart = epoch % weights.shape[1] == 0
        carry = _dot(trial_gradient, trial_gradient - gradient) / slope * (not restart)
        direction = torch.where(
            moved[:, None], carry[:, None] * direction - trial_gradient, direction
        )
        weights = torch.where(moved[:, None], trial, weights)
        gradient = torch.where(moved[:, None], trial_gradient, gradient)
        loss = torch.where(moved, trial_loss, loss)
        damping = torch.where(agreement >= 0.75, damping / 4, damping)
        damping += torch.where(agreement < 0.25, curvature * (1 - agreement) / length2, 0)

        checked = validation(weights, live) if validation else loss
        better = checked < best_loss[live]
        best[live[better]], best_loss[live[better]] = weights[better], checked[better]
        failures = torch.where(better, 0, failures + 1)
        going = (failures < stopping.patience) & (gradient.norm(dim=1) > stopping.min_gradient)
        if not going.any():
            break
        state = (live, weights, loss, gradient, direction, damping, failures)
        live, weights, loss, gradient, direction, damping, failures = (x[going] for x in state)
    require_finite(best_loss)
    return best, best_loss


def with_gradient(loss: Loss) -> LossAndGradient:
    def both(weights: Tensor, live: Tensor) -> tuple[Tensor, Tensor]:
        weights = weights.detach().requires_grad_()
        values = loss(weights, live)
        return values.detach(), torch.autograd.grad(values.sum(), weights)[0]

    return both


def require_finite(loss: Tensor) -> None:
    if not loss.isfinite().all():
        raise InputError("A network's loss is not a number. Check that method's settings.")


def _dot(a: Tensor, b: Tensor) -> Tensor:
    return (a * b).sum(dim=1)
