from dataclasses import replace

import numpy as np
import pytest

from snplearn.methods.mbmdr import model as mbmdr
from snplearn.methods.mbmdr.labels import label_cells
from snplearn.stats.roc import auc
from support import DEFAULTS, draw_status, public_data, random_calls, read, view_of

TRAIT_VARIANCE = 0.23338  # see the data's README


@pytest.mark.parametrize(("dimension", "tables"), [(1, 999), (2, 978)])
def test_labels_and_f_match_the_mbmdr_program(dimension, tables):
    oracle = read(public_data("mbmdr_oracle/tables.tsv")).query("dim == @dimension")
    counts, means = (
        oracle[name].str.split(",", expand=True).to_numpy(float) for name in ("counts", "means")
    )
    people, totals = counts.sum(axis=1), counts * means
    labels, statistic = label_cells(
        counts, totals, TRAIT_VARIANCE * (people - 1) + totals.sum(axis=1) ** 2 / people
    )
    assert len(oracle) == tables
    assert ["".join(row) for row in np.array(list("OHL"))[labels]] == oracle["labels"].tolist()
    np.testing.assert_allclose(statistic, oracle["F"], rtol=0.001)


def test_each_part_finds_its_own_kind_of_risk(rng):
    calls = random_calls(rng, 30, 5000, (0.45, 0.5), missing=0.01)
    centred = np.where(calls < 0, 0, calls - 1)
    status = draw_status(rng, 1.0 * (calls[0] == 1) + 1.0 * centred[5] * centred[9])
    view, test = view_of(calls, status)
    fitted = mbmdr.fit(replace(view, pairs=np.array([[1, 2], [5, 9], [0, 20]])), DEFAULTS.mbmdr)
    assert (fitted.importance.places[0], fitted.importance.pairs[0].tolist()) == (0, [5, 9])
    assert len(fitted.parts) == 2
    for part in fitted.parts.values():
        assert auc(part, status[test] == 1) > 0.58
