"""Every registered method on planted signal and on pure noise."""

from dataclasses import replace

import numpy as np
import pytest
import torch
from scipy import stats
from scipy.special import expit, logit
from sklearn.linear_model import LogisticRegression
from threadpoolctl import threadpool_info

from snplearn.core.errors import InputError
from snplearn.core.parallel import parallel
from snplearn.genotypes import matrix
from snplearn.methods import fisher, logistic, registry, saved, trees
from snplearn.methods.saved import SavedModel
from snplearn.networks.batch import Stopping, with_gradient
from snplearn.networks.scg import minimise
from snplearn.stats.roc import auc
from support import DEFAULTS, draw_status, random_calls, view_of, with_members

PLANTED = [3, 17, 30]
QUICK = {
    "xgboost": {"draws": 2},
    "forest": {"trees": 30},
    "gennet": {"epochs": 6},
    "cnn": {"epochs": 2, "batch": 128},
    "mlp": {"epochs": 60},
}


NOMINATING = [name for name in registry.MODELS if not registry.METHODS[name].stacks]


def held_out_auc(name, calls, status, covariates=None):
    view, test = view_of(calls, status, covariates)
    if registry.METHODS[name].stacks:
        view = with_members(view, "logistic", "stepwise")
    fitted = registry.load(name).fit(view, DEFAULTS[name])
    score = registry.load(name).score(
        fitted.weights, view.genotypes.take(fitted.places).for_people(test)
    )
    return auc(score, status[test] == 1), fitted


@pytest.mark.parametrize("name", registry.MODELS)
def test_models_learn_planted_variants(name, rng):
    calls = random_calls(rng, 40, 3000, missing=0.01)
    risk = calls[PLANTED].clip(0).sum(axis=0) * 0.9
    status = draw_status(rng, risk)
    found, fitted = held_out_auc(name, calls, status)
    assert found > auc(risk[2100:], status[2100:] == 1) - 0.03
    variants = fitted.importance[fitted.importance["partner"] < 0]
    assert sorted(variants["place"][:3]) == (PLANTED if name in NOMINATING else [])


@pytest.mark.parametrize("name", registry.MODELS)
def test_models_learn_nothing_from_noise(name, rng):
    found, _ = held_out_auc(name, random_calls(rng, 40, 3000), draw_status(rng, np.zeros(3000)))
    assert found == pytest.approx(0.5, abs=0.06)


@pytest.mark.parametrize("name", registry.MODELS)
@pytest.mark.parametrize("effect", [0, 0.7])
def test_probabilities_are_those_of_a_person_of_unknown_age(name, effect, rng):
    calls, age = random_calls(rng, 40, 12_000), rng.uniform(-1.7, 1.7, 12_000)
    genetic = effect * (calls[:3] - calls[:3].mean()).sum(axis=0)
    status = rng.logistic(size=12_000) < -3 + 1.6 * age + genetic
    view, test = view_of(calls, status, age[:, None])
    view = with_members(view, "logistic", "stepwise") if registry.METHODS[name].stacks else view
    fitted = registry.load(name).fit(view, DEFAULTS[name] | QUICK.get(name, {}))
    score = registry.load(name).score(
        fitted.weights, view.genotypes.take(fitted.places).for_people(test)
    )
    truth = expit(genetic[test, None] - 3 + 1.6 * np.linspace(-1.7, 1.7, 50)).mean(axis=1)
    assert expit(score).mean() == pytest.approx(truth.mean(), rel=0.1)
    if effect:
        assert np.polyfit(score, logit(truth), 1)[0] == pytest.approx(1, abs=0.3)
    else:
        assert np.ptp(np.quantile(score, [0.01, 0.99])) < np.log(3)


def test_saved_means_hardly_show_who_trained_and_change_no_score(rng):
    calls = random_calls(rng, 2000, 1100)
    view, test = view_of(calls[:, :500], draw_status(rng, 1.2 * calls[0, :500]))
    weights = registry.load("prs").fit(view, DEFAULTS["prs"]).weights
    exact, usual = calls[:, view.fit.people].mean(axis=1), calls[:, 800:].mean(axis=1)

    def membership_auc(mean):
        evidence = (mean - usual) / (usual * (1 - usual / 2)) @ calls[:, np.r_[:300, 500:800]]
        return auc(evidence, np.arange(600) < 300)

    assert membership_auc(weights["mean"]) < 0.68 < 0.85 < membership_auc(exact)
    effects = rng.normal(0, 0.02, 2000)
    coarse = logistic.linear_weights(exact, 0.3, effects)
    np.testing.assert_allclose(
        logistic.score(coarse, view.genotypes.for_people(test)),
        0.3 + effects @ (calls[:, test] - exact[:, None]),
        atol=1e-4,
    )
    assert abs(coarse["intercept"][0] - 0.3) < 0.15  # the shift if every call were missing


@pytest.mark.parametrize("name", registry.BASELINES)  # swat finds regions: see test_swat.py
def test_rankers_put_planted_variants_first(name, rng):
    calls = random_calls(rng, 40, 2000, missing=0.01)
    view, _ = view_of(calls, draw_status(rng, calls[PLANTED].clip(0).sum(axis=0) * 0.9))
    (ranking,) = registry.load(name).rank([view], DEFAULTS[name], 40)
    assert sorted(ranking.loc[ranking["partner"] < 0, "place"][:3]) == PLANTED


def test_fisher_ranking_matches_scipy_with_ties_in_position_order(rng, monkeypatch):
    monkeypatch.setattr(matrix, "BLOCK_CALLS", 1)
    calls = random_calls(rng, 300, 400, (0.001, 0.05), missing=0.02)
    calls[200:] = calls[:100]
    views = [view_of(calls, draw_status(rng, np.zeros(400)))[0] for _ in range(3)]
    for view, ranking in zip(views, fisher.rank(views, {}, 40), strict=True):
        expected = []
        for row in calls[:, view.fit.people]:
            groups = [row[(view.fit.status == status) & (row >= 0)] for status in (1, 0)]
            table = [[group.sum(), 2 * len(group) - group.sum()] for group in groups]
            expected.append(-np.log10(stats.fisher_exact(table).pvalue))
        order = np.argsort(-np.round(expected, 8), kind="stable")[:40]
        assert ranking["place"].tolist() == order.tolist()
        np.testing.assert_allclose(ranking["importance"], np.take(expected, order), atol=1e-8)


def test_logistic_matches_scikit_learn(rng):
    calls = random_calls(rng, 10, 1000)
    view, test = view_of(calls, draw_status(rng, calls[0] * 1.0))
    expected = LogisticRegression(tol=1e-9).fit(calls.T[view.fit.people], view.fit.status)
    found = logistic.score(
        logistic.fit(view, {"ridge": 1}).weights, view.genotypes.for_people(test)
    )
    expected = expected.decision_function(calls.T[test])
    np.testing.assert_allclose(
        stats.zscore(found), stats.zscore(expected), atol=1e-4
    )  # it is calibrated


@pytest.mark.parametrize("name", NOMINATING)
def test_covariates_keep_a_model_from_learning_ancestry(name, rng):
    ancestry = rng.integers(2, size=4000)
    calls = random_calls(rng, 20, 4000)
    calls[0] = rng.binomial(2, 0.15 + 0.5 * ancestry)
    status = draw_status(rng, 2.0 * ancestry + 0.8 * calls[1])
    _, fitted = held_out_auc(name, calls, status, ancestry[:, None] * 1.0)
    importance = fitted.importance[fitted.importance["partner"] < 0].set_index("place")[
        "importance"
    ]
    assert importance.get(0, 0) < importance[1] / 2


def test_mlp_keeps_up_on_additive_risk_and_wins_on_other_risk(rng):
    calls = random_calls(rng, 50, 5000)
    risks = {
        "additive": 0.4 * calls[:8].sum(axis=0),
        "recessive": 1.5 * (calls[:4] == 2).sum(axis=0),
    }
    gain = {}
    for kind, risk in risks.items():
        status = draw_status(rng, risk)
        gain[kind] = (
            held_out_auc("mlp", calls, status)[0] - held_out_auc("logistic", calls, status)[0]
        )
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

        return minimise(with_gradient(loss), None, torch.zeros(len(rows), 8), Stopping())[0]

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
        "logistic", "all", 2, "GRCh38", ["1:1:A:C"], {"w": np.arange(6).reshape(2, 3).T}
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
    assert torch.get_num_threads() == 1
    assert trees.parameters(replace(view, threads=3))["nthread"] == 3


@pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a GPU")
@pytest.mark.parametrize("name", [name for name in registry.MODELS if registry.METHODS[name].gpu])
def test_a_model_trained_on_a_gpu_scores_on_the_cpu(name, rng):
    calls = random_calls(rng, 40, 3000)
    status = draw_status(rng, calls[3] * 1.5)
    view, test = view_of(calls, status)
    weights = registry.load(name).fit(replace(view, device="auto"), DEFAULTS[name]).weights
    assert (
        auc(registry.load(name).score(weights, view.genotypes.for_people(test)), status[test] == 1)
        > 0.65
    )
