"""netSNP's networks: one per target, on that target and the best other variants.

The top variants all have the same inputs, so one network serves them. Every other target joins
one base network of the rest, which is trained once. `from_scratch` trains each anew.
"""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
import torch
from numpy.polynomial import chebyshev
from torch import Tensor

from snplearn.core.arrays import Array, Floats, Indices
from snplearn.core.parallel import spans
from snplearn.genotypes.linkage import prune
from snplearn.methods.netsnp.settings import NetsnpSettings
from snplearn.methods.view import View
from snplearn.networks.batch import Stopping
from snplearn.networks.device import tensor
from snplearn.networks.perceptron import Examples, Perceptron
from snplearn.stats.coding import centred, mean_dosage
from snplearn.traits.trait import Trait

CANDIDATES_PER_INPUT = 20
TARGETS_AT_ONCE = 256
FEWEST_NODES, NODES_PER_UNIT = 6, 4  # of a polynomial that is right to rounding
NETWORKS_AT_ONCE = 8  # their activations should stay in the cache


@dataclass(frozen=True)
class Network:
    shape: Perceptron
    weights: Tensor  # (1, weights)
    mean: Floats  # dosage of each input
    trait: Trait  # of the fit people

    def sums(self, values: Array) -> Tensor:
        return self.shape.first_sums(self.weights, tensor(centred(values, self.mean)))

    def cv_of_sums(self, sums: Tensor) -> Tensor:
        """The classifier value of first-layer sums: probability less 0.5, or else the centred score."""
        output = self.shape.finish(self.weights.expand(len(sums), -1), sums)[:, 0]
        if self.trait.kind.has_cases:
            return (output + float(self.trait.intercept)).sigmoid() - 0.5
        return output * self.trait.unit

    def cv(self, values: Array) -> Floats:
        cv: Floats = self.cv_of_sums(self.sums(values))[0].numpy()
        return cv

    def first_matrix(self) -> Tensor:
        return self.shape.layers(self.weights)[0][0][0]


class TargetTrainer:
    def __init__(self, view: View, settings: NetsnpSettings) -> None:
        self._view, self._settings = view, settings
        self._fit = view.genotypes.for_people(view.fit.people)
        self._validation = view.genotypes.for_people(view.validation.people)
        # Left in, a strong locus's many proxies would each take a small share of its effect.
        candidates = view.places[: CANDIDATES_PER_INPUT * settings.inputs]
        self.top = candidates[prune(self._fit.take(candidates), settings.max_r2)][: settings.inputs]
        self._others = self.top[: settings.inputs - 1]

    def train(self, places: Indices, *key: str | int) -> Network:
        """A network on these variants, to the least penalised loss."""
        view, values = self._view, self._fit.exact(places)
        mean = mean_dosage(values)
        shape = Perceptron([len(places), *self._settings.hidden, 1])
        examples = Examples.of_trait(
            tensor(centred(values, mean)), view.fit.trait, view.baseline(view.fit)
        )
        start = shape.start(view.random(*key))[None]
        decay = tensor([self._settings.weight_decay])
        stopping = Stopping(self._settings.epochs)
        weights, *_ = shape.train(start, examples, None, decay, 0 * decay, stopping, view.device)
        return Network(shape, weights, mean, view.fit.trait)

    def shifts(self, targets: Indices) -> pd.DataFrame:
        """place, sd, and the mean NAT, REF and ALT of validation people, with DIF = ALT - REF."""
        sds, means = [], []
        for span in spans(len(targets), TARGETS_AT_ONCE):
            values = self._fit.exact(targets[span])
            sds.append(centred(values, mean_dosage(values)).std(axis=1))
            means.append(self._values(targets[span]).mean(dim=2).double().numpy())
        table = pd.DataFrame(np.concatenate(means), columns=["nat", "ref", "alt"])
        return table.assign(place=targets, sd=np.concatenate(sds), dif=table["alt"] - table["ref"])

    def spread(self, targets: Indices) -> pd.DataFrame:
        """Every validation person's classifier value with each target as it is, REF and ALT."""
        values = self._values(targets).numpy()
        target, kind, _ = np.indices(values.shape).reshape(3, -1)
        genotype = np.array(["nat", "ref", "alt"])[kind]
        return pd.DataFrame({"place": targets[target], "genotype": genotype, "cv": values.ravel()})

    def _values(self, targets: Indices) -> Tensor:
        """(targets, 3, validation people)."""
        values = torch.empty(len(targets), 3, self._validation.sample_count)
        leading = np.isin(targets, self.top)
        if self._settings.from_scratch:
            for index, target in enumerate(targets):
                places = self.top if leading[index] else np.r_[self._others, target]
                network = self.train(places, self._view.variants["variant"].iat[target])
                values[index] = self._vary_inputs(network, places, targets[index : index + 1])
            return values
        if leading.any():
            values[torch.from_numpy(leading)] = self._vary_inputs(
                self._top_network, self.top, targets[leading]
            )
        if not leading.all():
            values[torch.from_numpy(~leading)] = self._join_base(targets[~leading])
        return values

    def _vary_inputs(self, network: Network, places: Indices, targets: Indices) -> Tensor:
        """Set each target to REF and to ALT, where it is among the network's inputs."""
        rows, values = pd.Index(places).get_indexer(targets), self._validation.exact(places)
        own = tensor(centred(values[rows], network.mean[rows]))
        changes = _settings_of(own, tensor(network.mean[rows])) - own[:, None]
        return _cv_after(network, network.sums(values), network.first_matrix().T[rows], changes)

    def _join_base(self, targets: Indices) -> Tensor:
        """Fit each target's weights into the base, by one Gauss-Newton step from its optimum.

        The weights lie along the first layer's one direction that most moves the output. The
        other inputs' weights move along it too, so variants in LD share their effect, as they
        would from scratch.
        """
        base, tangent = self._base_network, self._tangent
        values = self._fit.exact(targets)
        mean = mean_dosage(values)
        inputs = tensor(centred(values, mean))
        overlap = inputs @ tangent.weighted_others
        yielded = overlap @ tangent.inverse_curvature
        curvature = inputs.square() @ tangent.curvature - (overlap * yielded).sum(dim=1)
        size = inputs @ tangent.gradient / (curvature + self._settings.weight_decay)

        others = self._validation.exact(self._others)
        own = tensor(centred(self._validation.exact(targets), mean))
        taken_back = yielded @ _with_ones(tensor(centred(others, base.mean)))
        changes = _settings_of(own, tensor(mean)) - taken_back[:, None]
        return _cv_along(base, base.sums(others), tangent.direction, size[:, None, None] * changes)

    @cached_property
    def _top_network(self) -> Network:
        return self.train(self.top, "top")

    @cached_property
    def _base_network(self) -> Network:
        return self.train(self._others, "base")

    @cached_property
    def _tangent(self) -> Tangent:
        base, view, values = self._base_network, self._view, self._fit.exact(self._others)
        sums = base.sums(values).requires_grad_()
        log_odds = base.shape.finish(base.weights, sums)[0, 0]
        slopes = torch.autograd.grad(log_odds.sum(), sums)[0][0]
        direction = torch.linalg.eigh(slopes @ slopes.T).eigenvectors[:, -1]
        slope = direction @ slopes
        score = log_odds.detach().numpy() + view.baseline(view.fit)
        curvature = tensor(base.trait.variance(score)) * slope**2
        others = _with_ones(tensor(centred(values, base.mean)))
        ridge = torch.diag(tensor([self._settings.weight_decay] * len(values) + [1e-6]))
        inverse = torch.linalg.inv((others * curvature) @ others.T + ridge)
        gradient = tensor(base.trait.residual(score)) * slope
        return Tangent(direction, gradient, curvature, (others * curvature).T, inverse)


@dataclass(frozen=True)
class Tangent:
    """The base network's loss, to second order in a shift of its sums along `direction`."""

    direction: Tensor  # (units,)
    gradient: Tensor  # (people,), downhill
    curvature: Tensor  # (people,)
    weighted_others: Tensor  # (people, other inputs and the bias)
    inverse_curvature: Tensor  # among those


def _with_ones(inputs: Tensor) -> Tensor:
    return torch.cat([inputs, torch.ones(1, inputs.shape[1])])


def _settings_of(own: Tensor, mean: Tensor) -> Tensor:
    """(targets, 3, people) centred dosages: as they are, homozygous REF and homozygous ALT."""
    fixed = [(copies - mean[:, None]).expand_as(own) for copies in (0, 2)]
    return torch.stack([own, *fixed], dim=1)


def _cv_after(network: Network, sums: Tensor, weights: Tensor, changes: Tensor) -> Tensor:
    """Classifier values once each target's (units,) weights act on its (3, people) changes."""
    sums, flat = sums.repeat(1, 1, 3), changes.flatten(1)
    parts = [
        network.cv_of_sums(torch.addcmul(sums, weights[span, :, None], flat[span, None]))
        for span in spans(len(weights), NETWORKS_AT_ONCE)
    ]
    return torch.cat(parts).view_as(changes)


def _cv_along(network: Network, sums: Tensor, direction: Tensor, shifts: Tensor) -> Tensor:
    """Classifier values once the sums move by (targets, 3, people) `shifts` along one direction.

    Each person's value is a smooth function of the shift, so a polynomial through a few serves every target.
    """
    reach = float(shifts.abs().max().clamp_min(1e-6))
    nodes = chebyshev.chebpts1(FEWEST_NODES + math.ceil(NODES_PER_UNIT * reach))
    at_nodes = network.cv_of_sums(sums + tensor(reach * nodes)[:, None, None] * direction[:, None])
    terms = tensor(np.linalg.inv(chebyshev.chebvander(nodes, len(nodes) - 1))) @ at_nodes

    def clenshaw(x: Tensor) -> Tensor:
        last = before = torch.zeros_like(x)
        for term in terms[1:].flip(0):
            last, before = torch.addcmul(term - before, x, last, value=2), last
        return torch.addcmul(terms[0] - before, x, last)

    return torch.cat([clenshaw(part / reach) for part in shifts.split(NETWORKS_AT_ONCE)])
