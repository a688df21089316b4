"""Each person's loss, by the family of the trait."""

from collections.abc import Callable
from functools import partial

from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy

from snplearn.traits.quantitative import TRAINING_NOISE

# (networks, people) scores and values -> (networks, people) losses
PersonLoss = Callable[[Tensor, Tensor], Tensor]

LOSSES: dict[str, PersonLoss] = {
    "bernoulli": partial(binary_cross_entropy_with_logits, reduction="none"),
    "normal": lambda scores, values: (scores - values).square() / (2 * TRAINING_NOISE),
    # A wild trial step must give a large loss, and not an infinite one.
    "poisson": lambda scores, events: (
        scores.clamp(max=30).exp() + (scores - 30).relu() - events * scores
    ),
}


def class_loss(outputs: Tensor, labels: Tensor) -> Tensor:
    """Of naming one of several classes, from (networks, classes, people) outputs."""
    return cross_entropy(outputs, labels, reduction="none")
