from dataclasses import replace

import numpy as np
import pytest

from snplearn.methods.fisher import ranker as fisher
from snplearn.methods.netsnp import explainer as netsnp
from snplearn.methods.netsnp.networks import TargetTrainer
from support import DEFAULTS, changed, draw_status, random_calls, view_of

SMALL = changed(DEFAULTS.netsnp, inputs=10, hidden=[12, 4])


def ranked_view(calls, status, top):
    view, _ = view_of(calls, status)
    return replace(view, places=fisher.rank([view], {}, top)[0].places)


def test_dif_has_the_planted_sign_for_either_allele_and_past_the_top(rng):
    calls = random_calls(rng, 300, 6000, (0.1, 0.9), missing=0.01)
    effects = np.linspace(0.7, 0.35, 14) * (-1) ** np.arange(14)
    view = ranked_view(calls, draw_status(rng, effects @ calls[:14].clip(0)), top=40)
    targets = netsnp.explain(view, SMALL).tables["targets"].set_index("place")
    np.testing.assert_array_equal(np.sign(targets["dif"].reindex(range(14))), np.sign(effects))
    assert (targets["dif"] == targets["alt"] - targets["ref"]).all()
    assert targets["nat"].between(*np.sort(targets[["ref", "alt"]]).T).all()


def test_the_fast_path_agrees_with_training_from_scratch(rng):
    calls = random_calls(rng, 200, 2500, (0.005, 0.4), missing=0.01)
    calls[100:110] = np.where(rng.random((10, 2500)) < 0.9, calls[:10], calls[100:110])  # LD
    view = ranked_view(calls, draw_status(rng, 0.5 * calls[:8].clip(0).sum(axis=0)), top=200)
    targets = view.places[10:50]

    def dif(seed, from_scratch):
        trainer = TargetTrainer(
            replace(view, seed=seed, name="netsnp"), changed(SMALL, from_scratch=from_scratch)
        )
        return trainer.shifts(targets)["dif"]

    first, second, fast = dif(1, True), dif(2, True), dif(3, False)
    assert fast.corr(first) > second.corr(first) - 0.02
    assert np.polyfit(first, fast, 1)[0] == pytest.approx(1, abs=0.2)


def test_on_noise_burdens_say_nothing_of_test_people(rng):
    calls, status = random_calls(rng, 1000, 4000), draw_status(rng, np.zeros(4000))
    explained = netsnp.explain(ranked_view(calls, status, top=1000), SMALL)
    targets, burdens = explained.tables["targets"], explained.predictors
    assert (
        0.02 < 1 - targets["dif"].between(targets["band_low"], targets["band_high"]).mean() < 0.12
    )
    burden = burdens["risk_weighted"] - burdens["protective_weighted"]
    assert abs(np.corrcoef(burden, status[burdens["person"]])[0, 1]) < 0.08
