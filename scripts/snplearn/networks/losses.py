"""Each person's loss, by the name that a trait gives it."""

from collections.abc import Callable
from functools import partial

from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy

# (networks, people) scores and values -> (networks, people) losses
PersonLoss = Callable[[Tensor, Tensor], Tensor]

LOSSES: dict[str, PersonLoss] = {
    "cross_entropy": partial(binary_cross_entropy_with_logits, reduction="none")
}


def class_loss(outputs: Tensor, labels: Tensor) -> Tensor:
    """Of naming one of several classes, from (networks, classes, people) outputs."""
    return cross_entropy(outputs, labels, reduction="none")
