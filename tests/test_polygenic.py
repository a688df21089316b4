"""The polygenic score and the ensemble's weights."""

from dataclasses import replace

import numpy as np
import pytest

from gibbs import gibbs_effects
from snplearn.association import mixture_regression
from snplearn.association.mixture_regression import MixtureRegression, Prior, update_block
from snplearn.core.parallel import Pool
from snplearn.genotypes.matrix import Genotypes
from snplearn.methods.ensemble.model import stack
from snplearn.methods.prs import model as prs
from snplearn.stats.linear import residuals
from snplearn.stats.roc import auc
from snplearn.traits.case_control import CaseControl
from support import DEFAULTS, draw_status, random_calls, view_of


def test_one_update_gives_the_known_value():
    effect = np.zeros((1, 1), np.float32)
    update_block(
        np.float32([[100]]),
        np.float32([[1000]]),
        effect,
        np.array([0.002]),
        0.8,
        np.array([[0.1, 0.3]]),
    )
    assert effect.item() == pytest.approx(0.0665855, abs=1e-7)


@pytest.mark.parametrize("in_memory", [0, 1 << 30])
def test_one_normal_prior_gives_ridge_regression_with_covariates(rng, monkeypatch, in_memory):
    monkeypatch.setattr(mixture_regression, "KEPT_IN_MEMORY", in_memory)
    monkeypatch.setattr(mixture_regression, "TOLERANCE", 1e-9)
    calls = random_calls(rng, 150, 500)
    covariates = (calls[:20].sum(axis=0) + rng.normal(size=500))[:, None]
    trait = calls[:30].sum(axis=0) + rng.normal(0, 4, 500)
    with Pool(2) as pool:
        regression = MixtureRegression(Genotypes.in_memory(calls), trait, covariates, pool)
        found = regression.fit(np.full(150, 0.002), 0.7, [Prior(0.1, 0.1), Prior(0.5, 0.5)])[:, 1]
    design, left = residuals(calls.T / calls.std(axis=1), covariates), residuals(trait, covariates)
    expected = np.linalg.solve(design.T @ design + 350 * np.eye(150), design.T @ left / left.std())
    np.testing.assert_allclose(found, expected, atol=1e-4)


def test_heritability_is_recovered(rng):
    calls = random_calls(rng, 1000, 4000)
    genetic = rng.normal(size=1000) @ (calls / calls.std(axis=1, keepdims=True))
    trait = genetic / genetic.std() * 0.4**0.5 + rng.normal(0, 0.6**0.5, 4000)
    with Pool(1) as pool:
        regression = MixtureRegression(Genotypes.in_memory(calls), trait, np.zeros((4000, 0)), pool)
        found = regression.heritability(np.full(1000, 0.001), rng.choice([-1, 1], (4000, 20)))
    assert found == pytest.approx(0.4, abs=0.05)


def test_the_score_is_as_good_as_a_gibbs_sampler_with_the_true_prior(rng):
    calls = random_calls(rng, 1500, 8000)
    risk = rng.normal(0, 0.2, 75) @ calls[:75]
    status = draw_status(rng, risk)
    view, test = view_of(calls, status)
    fitted = prs.fit(view, DEFAULTS.prs)
    found = auc(prs.score(fitted.weights, view.genotypes.for_people(test)), status[test] == 1)
    effects = gibbs_effects(calls[:, :5600], status[:5600], risk[:5600], share=0.05, sweeps=100)
    assert found > auc(effects @ calls[:, test], status[test] == 1) - 0.005


def test_validation_scores_come_from_before_the_refit(rng):
    view, _ = view_of(random_calls(rng, 3000, 2000), draw_status(rng, np.zeros(2000)))
    fitted, is_case = (
        prs.fit(replace(view, threads=2), DEFAULTS.prs),
        view.validation.trait.values == 1,
    )
    assert auc(prs.score(fitted.weights, view.genotypes_of(view.validation)), is_case) > 0.8
    assert auc(fitted.validation_scores, is_case) == pytest.approx(0.5, abs=0.1)


def test_the_stack_adds_independent_members_and_drops_useless_ones(rng):
    first, second, noise = rng.normal(size=(3, 3000))
    status = draw_status(rng, first + second)
    _, weights = stack(
        np.c_[first, second, noise, -first], CaseControl(status), np.zeros(3000), shrinkage=10
    )
    assert (weights >= 0).all()
    np.testing.assert_allclose(weights, [1, 1, 0, 0], atol=0.13)
