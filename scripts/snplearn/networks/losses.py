"""Each person's loss, by the family of the trait."""

from collections.abc import Callable
from functools import partial

from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy

from snplearn.traits.quantitative import TRAINING_NOISE

# (networks, people) scores and values -> (networks, people) losses
PersonLoss = Callable[[Tensor, Tensor], Tensor]
MOST_LOG_EVENTS = 3.0


def _poisson(scores: Tensor, events: Tensor) -> Tensor:
    """Past any likely count it goes on straight, or one wild trial step would stall the optimiser."""
    expected = scores.clamp(max=MOST_LOG_EVENTS).exp() * (1 + (scores - MOST_LOG_EVENTS).relu())
    return expected - events * scores


LOSSES: dict[str, PersonLoss] = {
    "bernoulli": partial(binary_cross_entropy_with_logits, reduction="none"),
    "normal": lambda scores, values: (scores - values).square() / (2 * TRAINING_NOISE),
    "poisson": _poisson,
}


def class_loss(outputs: Tensor, labels: Tensor) -> Tensor:
    """Of naming one of several classes, from (networks, classes, people) outputs."""
    return cross_entropy(outputs, labels, reduction="none")
