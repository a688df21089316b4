from itertools import product

import numpy as np
import pytest
import xgboost
from shap import TreeExplainer

from snplearn.genotypes.matrix import Genotypes
from snplearn.methods import trees
from snplearn.methods.boruta import explainer as boruta
from snplearn.methods.tree_averaging import output_of
from support import DEFAULTS, draw_status, random_calls, view_of, with_members


@pytest.fixture(scope="module")
def view():
    rng = np.random.default_rng(1)
    calls = random_calls(rng, 60, 4000, missing=0.02)
    risk = 0.7 * calls[0].clip(0) + 1.0 * (calls[1] == 1) + 1.6 * ((calls[2] > 0) & (calls[3] > 0))
    return with_members(view_of(calls, draw_status(rng, risk))[0], "xgboost")


def test_shap_values_sum_to_the_saved_models_output(view):
    weights, genotypes = (
        view.members["xgboost"].model.weights,
        view.genotypes.for_people(view.test[:200]),
    )
    genotypes = Genotypes.in_memory(genotypes.calls().clip(0))
    booster, (intercept, slope) = trees.load(weights)[0], weights["calibration"]
    output = (trees.score(weights, genotypes) - intercept) / slope
    for interactions in (False, True):
        shap = trees.shap_values(booster, trees.features(genotypes), interactions)
        np.testing.assert_allclose(shap.reshape(200, -1).sum(axis=1), output, atol=1e-5)


def test_shap_values_are_those_of_the_shap_library(view):
    booster = trees.load(view.members["xgboost"].model.weights)[0]
    values = trees.features(view.genotypes.for_people(view.test[:50]))
    # Its own tree code, where by default it would call XGBoost's.
    explainer = TreeExplainer(booster)
    explainer.model.model_type = "internal"
    expected = explainer.shap_values(values, check_additivity=False)
    np.testing.assert_allclose(trees.shap_values(booster, values)[:, :-1], expected, atol=1e-5)


def test_probabilities_average_to_the_share_of_cases(view):
    chance = 1 / (1 + np.exp(-view.members["xgboost"].validation_scores))
    assert chance.mean() == pytest.approx(view.fit.trait.values.mean(), abs=1e-3)


def test_boruta_keeps_planted_variants_rejects_noise_and_finds_the_pair(view):
    explained = boruta.explain(view, DEFAULTS.boruta)
    decision = explained.tables["variants"].set_index("place")["decision"]
    assert (decision[[0, 1, 2, 3]] == 1).all()
    assert (decision.drop([0, 1, 2, 3]) == 1).sum() <= 2
    assert (decision == -1).sum() > 0.7 * len(decision)
    assert set(explained.importance.pairs[0]) == {2, 3}


def test_a_missing_call_is_averaged_over_the_training_people_s(rng):
    cells = np.array(list(product(range(3), repeat=3)), np.float32)
    shares = np.array([4, 2, 1])
    values = cells.repeat(shares[cells.astype(int)].prod(axis=1), axis=0)  # independent variants
    labels = values[:, 0] * values[:, 1] + (values[:, 2] == 1)
    booster = xgboost.train(
        {"base_score": 0.0, "max_depth": 3}, xgboost.DMatrix(values, labels), 10
    )
    lacking = np.where([False, True, False], np.float32("nan"), cells)
    expected = (
        shares
        @ [booster.inplace_predict(np.nan_to_num(lacking, nan=call)) for call in range(3)]
        / 7
    )
    np.testing.assert_allclose(output_of(booster, lacking, np.ones(3, bool)), expected, atol=1e-5)
    lacking[0] = np.nan
    np.testing.assert_allclose(
        output_of(booster, lacking, np.array([True, False, False]))[1:],
        booster.inplace_predict(lacking)[1:],
        atol=1e-5,
    )
