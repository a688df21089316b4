"""Groups and independent sets among items that are linked in pairs."""

import numpy as np
from scipy.sparse import coo_array, csr_array
from scipy.sparse.csgraph import connected_components

from snplearn.core.arrays import Array, Flags, Floats, Indices


def linked_groups(count: int, first: Indices, second: Indices) -> Indices:
    """Number the groups that the pairs link."""
    labels: Indices = connected_components(_links(count, first, second), directed=False)[1]
    return labels


def bounded_groups(
    count: int, first: Indices, second: Indices, strength: Floats, most: int
) -> Indices:
    """Number groups of at most `most` items. The strongest links join first, so weak ones are cut."""
    from scipy.cluster.hierarchy import DisjointSet  # slow to import, and rarely needed

    groups = DisjointSet(range(count))
    order = np.argsort(-strength, kind="stable")
    for one, other in zip(first[order].tolist(), second[order].tolist(), strict=True):
        if groups.subset_size(one) + groups.subset_size(other) <= most:
            groups.merge(one, other)
    return np.array([groups[item] for item in range(count)])


def greedy_independent(
    count: int, first: Indices, second: Indices, priority: Array | None = None
) -> Flags:
    """A set with no pair in it. Items of low `priority` are taken first, and then those with few links."""
    links = _links(count, first, second)
    degree = np.diff(links.indptr)
    order = np.lexsort([degree] if priority is None else [degree, priority])
    chosen = np.ones(count, bool)
    for item in order[degree[order] > 0]:
        if chosen[item]:
            chosen[links.indices[links.indptr[item] : links.indptr[item + 1]]] = False
    return chosen


def _links(count: int, first: Indices, second: Indices) -> csr_array:
    ends = np.r_[first, second], np.r_[second, first]
    return coo_array((np.ones(2 * len(first), bool), ends), shape=(count, count)).tocsr()
