"""Møller's scaled conjugate gradient (1993), on a batch of networks that each stop on their own."""

import torch
from torch import Tensor

from snplearn.networks.batch import Best, Loss, LossAndGradient, Stopping, require_finite

# The paper's step of 5e-5 for the curvature is lost in float32 rounding.
SIGMA = 2e-3
FIRST_LAMBDA = 5e-7
MIN_GRADIENT = 1e-6


def minimise(
    objective: LossAndGradient, validation: Loss | None, start: Tensor, stopping: Stopping
) -> Best:
    """Each row of `start` is a network. With no validation, the training loss takes its place."""
    live = torch.arange(len(start), device=start.device)
    weights = start.clone()
    loss, gradient = objective(weights, live)
    best = Best(weights, validation(weights, live) if validation else loss)
    direction = -gradient
    damping = torch.full_like(loss, FIRST_LAMBDA)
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

        failures = best.note(live, weights, validation(weights, live) if validation else loss)
        going = (failures < stopping.patience) & (gradient.norm(dim=1) > MIN_GRADIENT)
        if not going.any():
            break
        state = (live, weights, loss, gradient, direction, damping)
        live, weights, loss, gradient, direction, damping = (x[going] for x in state)
    require_finite(best.loss)
    return best


def _dot(a: Tensor, b: Tensor) -> Tensor:
    return (a * b).sum(dim=1)
