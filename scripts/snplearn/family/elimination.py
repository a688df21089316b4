"""Exact marginals of three-valued variables, by variable elimination on a junction tree, in logs."""

from itertools import combinations

import networkx as nx
import numpy as np
from networkx.algorithms.approximation import treewidth_min_fill_in

from snplearn.core.arrays import Floats

MAX_CLIQUE = 15  # its table takes 115 MB

# The variables, and a table of logs with one axis for each.
Factor = tuple[tuple[int, ...], Floats]


class TooManyLoops(Exception):
    pass


def marginals(factors: list[Factor]) -> tuple[dict[int, Floats], float]:
    """Each variable's log probabilities, and the log of the sum of the factors' product."""
    tree = _junction_tree(factors)
    scope = {bag: tuple(sorted(bag)) for bag in tree}
    holders: dict[int, list[frozenset[int]]] = {}
    for bag in sorted(tree, key=len):
        for variable in bag:
            holders.setdefault(variable, []).append(bag)
    belief = {bag: np.zeros((3,) * len(bag)) for bag in tree}
    for variables, table in factors:
        bag = next(bag for bag in holders[variables[0]] if bag.issuperset(variables))
        belief[bag] += _spread(table.transpose(np.argsort(variables)), set(variables), scope[bag])
    root = next(iter(tree))
    edges, upward = list(nx.bfs_edges(tree, root)), {}
    for parent, child in reversed(edges):
        upward[child] = _summed(belief[child], scope[child], parent)
        belief[parent] += _spread(upward[child], child, scope[parent])
    total = float(_summed(belief[root], scope[root], set()))
    if total == -np.inf:
        return {}, total
    for parent, child in edges:
        own = np.where(np.isfinite(upward[child]), upward[child], 0)  # 0 / 0 counts as 0
        belief[child] += _spread(
            _summed(belief[parent], scope[parent], child) - own, parent, scope[child]
        )
    return {
        v: _summed(belief[bag], scope[bag], {v}) - total for v, (bag, *_) in holders.items()
    }, total


def _junction_tree(factors: list[Factor]) -> nx.Graph[frozenset[int]]:
    graph: nx.Graph[int] = nx.Graph()
    for variables, _ in factors:
        graph.add_nodes_from(variables)
        graph.add_edges_from(combinations(variables, 2))
    width, tree = treewidth_min_fill_in(graph)
    if width >= MAX_CLIQUE:
        raise TooManyLoops
    return tree


def _spread(table: Floats, held: set[int] | frozenset[int], scope: tuple[int, ...]) -> Floats:
    """A table over the variables of `scope` that are `held`, with an axis for each of the others."""
    return np.reshape(table, [3 if variable in held else 1 for variable in scope])


def _summed(table: Floats, scope: tuple[int, ...], kept: set[int] | frozenset[int]) -> Floats:
    axes = tuple(axis for axis, variable in enumerate(scope) if variable not in kept)
    summed: Floats = np.logaddexp.reduce(table, axis=axes)
    return summed
