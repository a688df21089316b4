"""Side analyses on planted signal and on noise. The demo's tests hold the others."""

import numpy as np
import pytest

from snplearn.association.units import Ranking
from snplearn.side_analyses.cohort_check import analysis as cohort_check
from snplearn.side_analyses.context import Context
from snplearn.traits.roles import VALIDATION
from support import DEFAULTS, draw_status, study_of


@pytest.mark.parametrize(("shift", "accuracy"), [(0, 1 / 3), (0.4, 1)])
def test_cohort_check_names_cohorts_only_if_their_variants_differ(rng, shift, accuracy):
    cohort = rng.integers(3, size=1500)
    calls = rng.binomial(2, 0.3 + shift * (np.arange(45)[:, None] % 3 == cohort)).astype(np.int8)
    study = study_of(
        calls, draw_status(rng, np.zeros(1500)), cohort.astype(str), np.zeros((1500, 0))
    )
    study.participants.roles[:, :300] = VALIDATION
    rankings = dict.fromkeys([1, 2], Ranking.by_importance(np.arange(45), np.ones(45)))
    methods = {name: DEFAULTS.instance(name) for name in ("mlp", DEFAULTS.mlp.select)}
    context = Context(
        name="cohort_check",
        study=study,
        snp_set=np.arange(45),
        methods=methods,
        rankings=rankings,
        seed=1,
        build="other",
        device="cpu",
        threads=1,
    )
    table = cohort_check.run(context, DEFAULTS.cohort_check)
    assert table["accuracy"].tolist() == pytest.approx([accuracy] * 2, abs=0.06)
    assert table["chance"].tolist() == [1 / 3] * 2
