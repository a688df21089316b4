"""Trees' output with missing calls averaged out, since training may never have taken their branch."""

import json

import numpy as np
import xgboost
from numba import njit

from snplearn.core.arrays import Array, Flags, Floats, Indices


def output_of(booster: xgboost.Booster, values: Array, averaged: Flags) -> Floats:
    """`values` are (people, variants). A missing one that is `averaged` takes both branches."""
    lacking = np.isnan(values[:, averaged]).any(axis=1)
    output = np.empty(len(values))
    if not lacking.all():
        output[~lacking] = booster.inplace_predict(values[~lacking])
    if lacking.any():
        trees = json.loads(booster.save_raw("json"))["learner"]["gradient_booster"]["model"][
            "trees"
        ]
        whole, numbers = (
            np.column_stack([np.concatenate([tree[name] for tree in trees]) for name in names])
            for names in (
                ["left_children", "right_children", "split_indices", "default_left"],
                ["split_conditions", "sum_hessian"],
            )
        )
        roots = np.cumsum([0, *(len(tree["left_children"]) for tree in trees[:-1])])
        output[lacking] = _walk(values[lacking], averaged, roots, whole, numbers.astype(np.float32))
    return output


@njit(cache=True, nogil=True)
def _walk(
    values: Array, averaged: Flags, roots: Indices, whole: Indices, numbers: Floats
) -> Floats:
    """A leaf has its value in place of a condition."""
    output, waiting, shares = (
        np.zeros(len(values)),
        np.empty(len(whole), np.int64),
        np.empty(len(whole)),
    )
    for root in roots:
        for person in range(len(values)):
            waiting[0], shares[0], count = root, 1.0, 1
            while count:
                count -= 1
                node, share = waiting[count], shares[count]
                while whole[node, 0] >= 0:
                    left, right, variant = (
                        root + whole[node, 0],
                        root + whole[node, 1],
                        whole[node, 2],
                    )
                    value = values[person, variant]
                    if not np.isnan(value):
                        node = left if value < numbers[node, 0] else right
                    elif averaged[variant]:
                        to_left = numbers[left, 1] / (numbers[left, 1] + numbers[right, 1])
                        waiting[count], shares[count], count = (
                            right,
                            share * (1 - to_left),
                            count + 1,
                        )
                        node, share = left, share * to_left
                    else:
                        node = left if whole[node, 3] else right
                output[person] += share * numbers[node, 0]
    return output
