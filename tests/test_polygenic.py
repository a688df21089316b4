"""The polygenic score and the ensemble's weights."""

import shutil
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gibbs import gibbs_effects
from snplearn.association.mixture_regression import MixtureRegression, Prior, update_block
from snplearn.association.standardised import Standardised
from snplearn.core import scratch
from snplearn.core.parallel import Pool
from snplearn.genotypes.matrix import Genotypes
from snplearn.methods.ensemble import model as ensemble
from snplearn.methods.ensemble.model import stack
from snplearn.methods.prs import model as prs
from snplearn.stats.linear import residuals
from snplearn.stats.roc import auc
from snplearn.traits.case_control import CaseControl
from support import DEFAULTS, draw_status, random_calls, view_of, with_members


def test_one_update_gives_the_known_value():
    effect = np.zeros((1, 1), np.float32)
    update_block(
        np.float32([[100]]),
        np.float32([[1000]]),
        effect,
        np.array([[0.002]]),
        0.8,
        np.array([[0.1, 0.3]]),
    )
    assert effect.item() == pytest.approx(0.0665855, abs=1e-7)


@pytest.mark.parametrize(("in_memory", "on_disk"), [(1 << 30, 0), (0, 1 << 30), (0, 0)])
def test_one_normal_prior_gives_ridge_regression_with_covariates(
    rng, monkeypatch, in_memory, on_disk
):
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=on_disk))
    monkeypatch.setattr(scratch, "KEPT_IN_MEMORY", in_memory)
    calls = random_calls(rng, 150, 500)
    covariates = (calls[:20].sum(axis=0) + rng.normal(size=500))[:, None]
    trait = calls[:30].sum(axis=0) + rng.normal(0, 4, 500)
    with Pool(2) as pool:
        regression = MixtureRegression(
            Standardised(Genotypes.in_memory(calls), covariates, pool), trait
        )
        priors = [Prior(0.1, 0.1)] * 17 + [Prior(0.5, 0.5)]  # more than one pass takes
        found = regression.fit(np.full((150, 1), 0.002), 0.7, priors, tolerance=1e-9).effects[:, -1]
    design, left = residuals(calls.T / calls.std(axis=1), covariates), residuals(trait, covariates)
    expected = np.linalg.solve(design.T @ design + 350 * np.eye(150), design.T @ left / left.std())
    np.testing.assert_allclose(found, expected, atol=1e-4)


@settings(max_examples=25)
@given(
    st.integers(1, 600), st.integers(3, 70), st.integers(1, 20), st.booleans(), st.integers(0, 99)
)
def test_products_by_table_equal_those_of_the_matrix(variants, people, columns, dosages, seed):
    rng = np.random.default_rng(seed)
    values = random_calls(rng, variants, people, (0, 1), missing=0.1)
    if dosages:
        values = np.where(values < 0, values, rng.integers(255, size=values.shape) / 127).astype(
            np.float32
        )
    covariates = rng.normal(size=(people, 1))
    known = np.ma.masked_less(values, 0).astype(float)
    centred = (known - known.mean(axis=1, keepdims=True)).filled(0)
    design = residuals(centred.T / centred.std(axis=1).clip(1e-3), covariates)
    by_person, by_variant = rng.normal(size=(people, columns)), rng.normal(size=(variants, columns))
    with Pool(2) as pool:
        matrix = Standardised(Genotypes.in_memory(values), covariates, pool)
        np.testing.assert_allclose(matrix.times(by_person), design.T @ by_person, atol=0.01)
        np.testing.assert_allclose(matrix.scores(by_variant), design @ by_variant, atol=0.01)


def test_the_score_is_as_good_as_a_gibbs_sampler_with_the_true_prior(rng):
    calls = random_calls(rng, 1500, 8000)
    risk = rng.normal(0, 0.2, 75) @ calls[:75]
    status = draw_status(rng, risk)
    view, test = view_of(calls, status)
    fitted = prs.fit(view, DEFAULTS.prs)
    found = auc(prs.score(fitted.weights, view.genotypes.for_people(test)), status[test] == 1)
    effects = gibbs_effects(calls[:, :5600], status[:5600], risk[:5600], share=0.05, sweeps=100)
    assert found > auc(effects @ calls[:, test], status[test] == 1) - 0.005


@pytest.mark.parametrize("model", [prs, ensemble])
def test_validation_scores_come_from_before_the_refit(rng, model):
    view, _ = view_of(random_calls(rng, 3000, 2000), draw_status(rng, np.zeros(2000)))
    view, is_case = replace(view, threads=2), view.validation.trait.values == 1
    fitted = (
        prs.fit(view, DEFAULTS.prs)
        if model is prs
        else ensemble.fit(with_members(view, "prs"), DEFAULTS.ensemble)
    )
    assert auc(model.score(fitted.weights, view.genotypes_of(view.validation)), is_case) > 0.8
    assert auc(fitted.validation_scores, is_case) == pytest.approx(0.5, abs=0.1)


def test_the_stack_adds_independent_members_and_drops_useless_ones(rng):
    first, second, noise = rng.normal(size=(3, 3000))
    status = draw_status(rng, first + second)
    _, weights = stack(
        np.c_[first, second, noise, -first], CaseControl(status), np.zeros(3000), shrinkage=10
    )
    assert (weights >= 0).all()
    np.testing.assert_allclose(weights, [1, 1, 0, 0], atol=0.13)
