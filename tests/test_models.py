"""Single models and rankers against oracles, and what models are built from."""

from dataclasses import replace

import numpy as np
import pytest
import torch
from scipy import stats
from sklearn.linear_model import LogisticRegression
from threadpoolctl import threadpool_info

from snplearn.core.errors import InputError
from snplearn.core.parallel import parallel
from snplearn.genotypes import matrix
from snplearn.methods import saved, trees
from snplearn.methods.fisher import ranker as fisher
from snplearn.methods.linear import linear_weights
from snplearn.methods.logistic import model as logistic
from snplearn.methods.prs import model as prs
from snplearn.methods.registry import METHODS, MODELS
from snplearn.methods.saved import SavedModel
from snplearn.networks.batch import Stopping, with_gradient
from snplearn.networks.scg import minimise
from snplearn.stats.roc import auc
from support import DEFAULTS, changed, draw_status, random_calls, view_of
from test_every_method import held_out


def test_saved_means_hardly_show_who_trained_and_change_no_score(rng):
    calls = random_calls(rng, 2000, 1100)
    view, test = view_of(calls[:, :500], draw_status(rng, 1.2 * calls[0, :500]))
    weights = prs.fit(view, DEFAULTS.prs).weights
    exact, usual = calls[:, view.fit.people].mean(axis=1), calls[:, 800:].mean(axis=1)

    def membership_auc(mean):
        evidence = (mean - usual) / (usual * (1 - usual / 2)) @ calls[:, np.r_[:300, 500:800]]
        return auc(evidence, np.arange(600) < 300)

    assert membership_auc(weights["mean"]) < 0.68 < 0.85 < membership_auc(exact)
    effects = rng.normal(0, 0.02, 2000)
    coarse = linear_weights(exact, 0.3, effects, unit=1)
    np.testing.assert_allclose(
        logistic.score(coarse, view.genotypes.for_people(test)),
        0.3 + effects @ (calls[:, test] - exact[:, None]),
        atol=1e-4,
    )
    assert abs(coarse["intercept"][0] - 0.3) < 0.15  # the shift if every call were missing


def test_fisher_ranking_matches_scipy_with_ties_in_position_order(rng, monkeypatch):
    monkeypatch.setattr(matrix, "BLOCK_CALLS", 1)
    calls = random_calls(rng, 300, 400, (0.001, 0.05), missing=0.02)
    calls[200:] = calls[:100]
    views = [view_of(calls, draw_status(rng, np.zeros(400)))[0] for _ in range(3)]
    for view, ranking in zip(views, fisher.rank(views, {}, 40), strict=True):
        expected = []
        for row in calls[:, view.fit.people]:
            groups = [row[(view.fit.trait.values == status) & (row >= 0)] for status in (1, 0)]
            table = [[group.sum(), 2 * len(group) - group.sum()] for group in groups]
            expected.append(-np.log10(stats.fisher_exact(table).pvalue))
        order = np.argsort(-np.round(expected, 8), kind="stable")[:40]
        assert ranking.places.tolist() == order.tolist()
        np.testing.assert_allclose(ranking.importance, np.take(expected, order), atol=1e-8)


def test_logistic_matches_scikit_learn(rng):
    calls = random_calls(rng, 10, 1000)
    view, test = view_of(calls, draw_status(rng, calls[0] * 1.0))
    expected = LogisticRegression(tol=1e-9).fit(calls.T[view.fit.people], view.fit.trait.values)
    found = logistic.score(
        logistic.fit(view, changed(DEFAULTS.logistic, ridge=1)).weights,
        view.genotypes.for_people(test),
    )
    expected = expected.decision_function(calls.T[test])
    np.testing.assert_allclose(
        stats.zscore(found), stats.zscore(expected), atol=1e-4
    )  # it is calibrated


def test_mlp_keeps_up_on_additive_risk_and_wins_on_other_risk(rng):
    calls = random_calls(rng, 50, 5000)
    risks = {
        "additive": 0.4 * calls[:8].sum(axis=0),
        "recessive": 1.5 * (calls[:4] == 2).sum(axis=0),
    }
    gain = {}
    for kind, risk in risks.items():
        status = draw_status(rng, risk)
        gain[kind] = held_out("mlp", calls, status)[0] - held_out("logistic", calls, status)[0]
    assert gain["additive"] > -0.005
    assert gain["recessive"] > 0.02


def test_conjugate_gradient_solves_each_problem_of_a_batch_as_if_alone():
    generator = torch.Generator().manual_seed(1)
    design, target = (
        torch.randn(3, 40, 8, generator=generator),
        torch.randn(3, 40, 1, generator=generator),
    )

    def solve(rows):
        def loss(weights, live):
            return (
                (design[rows][live] @ weights[..., None] - target[rows][live]).square().mean((1, 2))
            )

        return minimise(with_gradient(loss), None, torch.zeros(len(rows), 8), Stopping()).weights

    together = solve([0, 1, 2])
    torch.testing.assert_close(
        together, torch.linalg.lstsq(design, target).solution[..., 0], atol=1e-3, rtol=0
    )
    torch.testing.assert_close(solve([1])[0], together[1], atol=1e-3, rtol=0)


def test_a_loss_that_is_not_a_number_is_an_error():
    with pytest.raises(InputError, match="not a number"):
        minimise(with_gradient(lambda w, _: w.sum(1).sqrt()), None, -torch.ones(1, 2), Stopping())


def test_saved_models_round_trip_and_refuse_what_they_cannot_read(tmp_path, monkeypatch):
    model = SavedModel(
        "logistic", "logistic", "all", 2, "GRCh38", ["1:1:A:C"], {"w": np.arange(6).reshape(2, 3).T}
    )
    path = model.save(tmp_path)
    loaded = SavedModel.load(path)
    assert replace(loaded, weights={}) == replace(model, weights={})
    np.testing.assert_array_equal(loaded.weights["w"], model.weights["w"])
    monkeypatch.setattr(saved, "FORMAT_VERSION", 0)
    with pytest.raises(InputError, match="later snplearn"):
        SavedModel.load(path)
    path.write_bytes(path.read_bytes()[:-3])
    with pytest.raises(InputError, match="damaged"):
        SavedModel.load(path)


def test_libraries_keep_to_the_jobs_threads(rng):
    view, _ = view_of(random_calls(rng, 5, 100), np.arange(100) % 2)
    (pools,) = parallel(lambda _: threadpool_info(), [0], threads=2)
    assert {pool["num_threads"] for pool in pools if pool["user_api"] == "blas"} == {1}
    METHODS["mlp"].model()
    assert torch.get_num_threads() == 1
    assert trees.parameters(replace(view, threads=3))["nthread"] == 3


@pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a GPU")
@pytest.mark.parametrize("name", [name for name in MODELS if METHODS[name].gpu])
def test_a_model_trained_on_a_gpu_scores_on_the_cpu(name, rng):
    calls = random_calls(rng, 40, 3000)
    status = draw_status(rng, calls[3] * 1.5)
    view, test = view_of(calls, status)
    weights = (
        METHODS[name].model().fit(replace(view, device="auto"), DEFAULTS.section(name)).weights
    )
    assert (
        auc(
            METHODS[name].model().score(weights, view.genotypes.for_people(test)), status[test] == 1
        )
        > 0.65
    )
