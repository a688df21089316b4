"""The networks of Jo et al. 2022, which read a run of variants in genome order.

Inputs are (networks, channels, variants, people), and outputs (networks, people) log odds. One
log odds is the paper's softmax over two classes, without its spare weights.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor

from snplearn.networks.batch import unpack
from snplearn.networks.device import tensor

Shapes = list[tuple[int, int]]


class SequenceNetwork(ABC):
    """Features of the variants, then a dense layer with ReLU, then the output."""

    def __init__(self, channels: int, variants: int, sizes: Sequence[int]) -> None:
        """`sizes` are the kernel's width, the number of filters and that of dense units."""
        self.kernel, self.filters, dense = sizes
        self.variants = max(variants, self.kernel + 1)  # what shorter inputs are padded to
        self.pooled = (self.variants - self.kernel + 1) // 2
        layers, features = self._lower_shapes(channels)
        self._layer_shapes = [*layers, (dense, features), (1, dense)]
        self._shapes = [(rows, n) for rows, width in self._layer_shapes for n in (width, 1)]

    @abstractmethod
    def _lower_shapes(self, channels: int) -> tuple[Shapes, int]:
        """The shape of each matrix below the dense layer, and the number of features."""

    @abstractmethod
    def _features(self, weights: list[Tensor], inputs: Tensor) -> Tensor:
        """(networks, features, people)."""

    def start(self, rng: np.random.Generator) -> Tensor:
        """One network's weights, drawn as torch's layers draw theirs."""
        layers = [
            rng.uniform(-1, 1, rows * (width + 1)) / np.sqrt(width)
            for rows, width in self._layer_shapes
        ]
        layers[-1][-1] = 0  # the offset holds the share of cases already
        return tensor(np.concatenate(layers))

    def layers(self, weights: Tensor) -> list[Tensor]:
        """Each layer's matrix and then its bias, from (networks, weights)."""
        return [piece.contiguous() for piece in unpack(weights, self._shapes)]

    def outputs(self, layers: list[Tensor], inputs: Tensor) -> Tensor:
        *lower, dense, dense_bias, last, last_bias = layers
        if lacking := self.variants - inputs.shape[2]:
            inputs = torch.nn.functional.pad(inputs, (0, 0, 0, lacking))
        hidden = torch.baddbmm(dense_bias, dense, self._features(lower, inputs)).relu_()
        return torch.baddbmm(last_bias, last, hidden)[:, 0]

    def _convolved(self, kernels: Tensor, bias: Tensor, inputs: Tensor) -> Tensor:
        """Convolution, ReLU and max-pool 2, as (networks, features, people).

        max(a, b) is b + relu(a - b), and a - b is the convolution of the inputs' differences.
        That makes pooling two matrix products, which are far faster than torch's own pooling.
        """

        def patches(values: Tensor) -> Tensor:
            windows = values.unfold(2, self.kernel, 2)[:, :, : self.pooled].permute(0, 1, 4, 2, 3)
            return windows.reshape(len(values), kernels.shape[2], -1)

        later = inputs[:, :, 1:]
        lead = torch.bmm(kernels, patches(inputs[:, :, :-1] - later)).relu_()
        pooled = (lead + bias).baddbmm_(kernels, patches(later)).relu_()
        return pooled.view(len(inputs), -1, inputs.shape[3])

    def _remembered(self, matrix: Tensor, bias: Tensor, inputs: Tensor) -> Tensor:
        """An LSTM's state after each variant, in the shape of inputs."""
        state = cell = inputs.new_zeros(len(inputs), self.filters, inputs.shape[3])
        states = []
        for variant in inputs.unbind(2):
            gates = torch.baddbmm(bias, matrix, torch.cat([variant, state], dim=1))
            admit, keep, candidate, show = gates.chunk(4, dim=1)
            cell = keep.sigmoid() * cell + admit.sigmoid() * candidate.tanh()
            state = show.sigmoid() * cell.tanh()
            states.append(state)
        return torch.stack(states, dim=2)


class Cnn(SequenceNetwork):
    def _lower_shapes(self, channels: int) -> tuple[Shapes, int]:
        return [(self.filters, channels * self.kernel)], self.filters * self.pooled

    def _features(self, weights: list[Tensor], inputs: Tensor) -> Tensor:
        return self._convolved(weights[0], weights[1], inputs)


class Lstm(SequenceNetwork):
    def _lower_shapes(self, channels: int) -> tuple[Shapes, int]:
        return [(4 * self.filters, channels + self.filters)], self.filters * self.variants

    def _features(self, weights: list[Tensor], inputs: Tensor) -> Tensor:
        return self._remembered(weights[0], weights[1], inputs).flatten(1, 2)


class LstmCnn(SequenceNetwork):
    def _lower_shapes(self, channels: int) -> tuple[Shapes, int]:
        memory = (4 * self.filters, channels + self.filters)
        return [memory, (self.filters, self.filters * self.kernel)], self.filters * self.pooled

    def _features(self, weights: list[Tensor], inputs: Tensor) -> Tensor:
        states = self._remembered(weights[0], weights[1], inputs)
        return self._convolved(weights[2], weights[3], states)


class Attention(SequenceNetwork):
    """Each variant is embedded, and adds what it draws from the others by self-attention."""

    def _lower_shapes(self, channels: int) -> tuple[Shapes, int]:
        layers = [(self.filters, channels), (3 * self.filters, self.filters)]
        return layers, self.filters * self.variants

    def _features(self, weights: list[Tensor], inputs: Tensor) -> Tensor:
        embedded = torch.baddbmm(weights[1], weights[0], inputs.flatten(2))
        projected = torch.baddbmm(weights[3], weights[2], embedded).unflatten(2, inputs.shape[2:])
        query, key, value = projected.transpose(1, 3).contiguous().chunk(3, dim=3)
        drawn = torch.nn.functional.scaled_dot_product_attention(query, key, value).transpose(1, 3)
        return (embedded.view(drawn.shape) + drawn).flatten(1, 2)


ARCHITECTURES: dict[str, type[SequenceNetwork]] = {
    "cnn": Cnn,
    "lstm": Lstm,
    "lstm_cnn": LstmCnn,
    "attention": Attention,
}
