"""Every registered method on every kind of trait: signal, noise, confounding and leaks."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit, logit

from snplearn.methods.registry import EXPLAINERS, METHODS, MODELS, RANKERS
from snplearn.methods.settings import Selecting
from snplearn.traits.kinds import KINDS
from support import DEFAULTS, changed, draw_trait, group_of, random_calls, view_of, with_members

PLANTED = [10, 50, 90]
QUICK = {
    "xgboost": {"draws": 2},
    "forest": {"trees": 30},
    "gennet": {"epochs": 6},
    "cnn": {"epochs": 2, "batch": 128},
    "mlp": {"epochs": 60},
    "swat": {"window": 8, "fewest_kept": 3},
    "netsnp": {"inputs": 10, "hidden": [12, 4]},
}
QUICKER = {"xgboost": {"draws": 4}, "forest": {"trees": 100}, "cnn": {"batch": 64}}
NOMINATING = [name for name in MODELS if not METHODS[name].fits.stacks]
JUDGES = [("rank", name) for name in RANKERS] + [("explain", name) for name in EXPLAINERS]
JUDGES = [
    (*judge, kind)
    for judge in JUDGES
    for kind in KINDS
    if KINDS[kind].has_cases or not METHODS[judge[1]].needs_cases
]
every_kind = pytest.mark.parametrize("kind", KINDS)


def fitted_and_scores(name, view, **changes):
    view = with_members(view, "logistic", "stepwise") if METHODS[name].fits.stacks else view
    model = METHODS[name].model()
    fitted = model.fit(view, changed(DEFAULTS.section(name), **changes))
    return fitted, model.score(
        fitted.weights, view.genotypes.take(fitted.places).for_people(view.test)
    )


def held_out(name, calls, trait, covariates=None):
    """The measure in test people, the fit and their scores."""
    view, test = view_of(calls, trait, covariates)
    fitted, score = fitted_and_scores(name, view, **QUICKER.get(name, {}))
    return group_of(trait, people=test).trait.discrimination(score), fitted, score


def by_place(ranking):
    return pd.Series(ranking.importance, ranking.places)


def importance_from(job, name, calls, status, covariates=None):
    """What a ranker or an explainer makes of each variant, best first."""
    view, spec = view_of(calls, status, covariates)[0], METHODS[name]
    settings = changed(DEFAULTS.section(name), **QUICK.get(name, {}))
    if job == "rank":
        return by_place(spec.ranker().rank([view], settings, len(calls))[0])
    if isinstance(settings, Selecting):
        view = replace(
            view, places=METHODS["gwas"].ranker().rank([view], DEFAULTS.gwas, len(calls))[0].places
        )
    explained = spec.explainer().explain(
        with_members(view, *spec.explains.builds_on, **QUICK), settings
    )
    if spec.explains.nominates:
        return by_place(explained.importance)
    of_genes = explained.tables["nodes"].set_index("key")["importance"]
    return view.variants["gene"].map(of_genes).sort_values(ascending=False)


def resolution(job, name):
    """How many neighbours share a variant's importance: a window's, or the two of a toy gene."""
    return {("rank", "swat"): 2 * QUICK["swat"]["window"], ("explain", "gennet_paths"): 2}.get(
        (job, name), 1
    )


@every_kind
@pytest.mark.parametrize("name", MODELS)
def test_models_learn_planted_variants(name, kind, rng):
    calls, planted = random_calls(rng, 40, 3000, missing=0.01), [3, 17, 30]
    risk = calls[planted].clip(0).sum(axis=0) * 0.9
    trait = draw_trait(rng, kind, risk)
    found, fitted, score = held_out(name, calls, trait)
    assert (
        found > group_of(trait, people=slice(2100, None)).trait.discrimination(risk[2100:]) - 0.03
    )
    assert sorted(fitted.importance.places[:3]) == (planted if name in NOMINATING else [])
    if kind != "case-control":  # whose calibration has a larger test below
        truth = (7000 + 300 * risk if kind == "quantitative" else 0.7 * (risk - risk.mean()))[2100:]
        assert np.polyfit(score, truth, 1)[0] == pytest.approx(1, abs=0.3)
        assert score.mean() == pytest.approx(truth.mean(), abs=0.25 * truth.std())


@every_kind
@pytest.mark.parametrize("name", MODELS)
def test_models_learn_nothing_from_noise(name, kind, rng):
    found, *_ = held_out(name, random_calls(rng, 40, 3000), draw_trait(rng, kind, np.zeros(3000)))
    assert found == pytest.approx(KINDS[kind].chance, abs=0.01 if kind == "quantitative" else 0.06)


@every_kind
@pytest.mark.parametrize("name", NOMINATING)
def test_covariates_keep_a_model_from_learning_ancestry(name, kind, rng):
    ancestry = rng.integers(2, size=4000)
    calls = random_calls(rng, 20, 4000)
    calls[0] = rng.binomial(2, 0.15 + 0.5 * ancestry)
    trait = draw_trait(rng, kind, 2.0 * ancestry + 0.8 * calls[1])
    importance = by_place(held_out(name, calls, trait, ancestry[:, None] * 1.0)[1].importance)
    assert importance.get(0, 0) < importance[1] / 2


@pytest.mark.parametrize("name", MODELS)
@pytest.mark.parametrize("effect", [0, 0.7])
def test_probabilities_are_those_of_a_person_of_unknown_age(name, effect, rng):
    calls, age = random_calls(rng, 40, 12_000), rng.uniform(-1.7, 1.7, 12_000)
    genetic = effect * (calls[:3] - calls[:3].mean()).sum(axis=0)
    status = rng.logistic(size=12_000) < -1.5 + 1.6 * age + genetic
    view, test = view_of(calls, status, age[:, None])
    # The truth is known, so test people can calibrate too. With fewer, chance would hide a fault.
    view = replace(view, validation=group_of(status, age[:, None], slice(7200, None)))
    _, score = fitted_and_scores(name, view, **QUICK.get(name, {}))
    truth = expit(genetic[test, None] - 1.5 + 1.6 * np.linspace(-1.7, 1.7, 50)).mean(axis=1)
    assert expit(score).mean() == pytest.approx(truth.mean(), rel=0.1)
    if effect:
        assert np.polyfit(score, logit(truth), 1)[0] == pytest.approx(1, abs=0.2)
    else:
        assert np.ptp(np.quantile(score, [0.01, 0.99])) < np.log(3)


@pytest.mark.parametrize(("job", "name", "kind"), JUDGES)
def test_planted_variants_come_first_and_noise_gets_far_less(job, name, kind, rng):
    calls = random_calls(rng, 104, 2500, missing=0.01)
    signal = importance_from(
        job, name, calls, draw_trait(rng, kind, calls[PLANTED].clip(0).sum(axis=0) * 1.0)
    )
    assert set(PLANTED) <= set(signal.index[: len(PLANTED) * resolution(job, name)])
    noise = importance_from(job, name, calls, draw_trait(rng, kind, np.zeros(2500)))
    assert (noise < signal[PLANTED].min() / 2).all()


@pytest.mark.parametrize(("job", "name", "kind"), JUDGES)
def test_only_a_ranker_that_takes_no_covariates_falls_for_ancestry(job, name, kind, rng):
    ancestry, calls = rng.integers(2, size=2500), random_calls(rng, 104, 2500)
    calls[10] = rng.binomial(2, 0.15 + 0.6 * ancestry)
    status = draw_trait(rng, kind, 2.5 * ancestry + 1.0 * calls[50])
    importance = importance_from(job, name, calls, status, ancestry[:, None] * 1.0)
    is_adjusted = job == "explain" or METHODS[name].ranks.adjusted
    assert (importance.get(10, 0) < importance[50] / 2) == is_adjusted


@pytest.mark.parametrize(("job", "name", "kind"), JUDGES)
def test_the_calls_of_test_people_change_no_importance(job, name, kind, rng):
    """test_design_rules.py and test_traits.py show the same of their trait, for models too."""
    calls = random_calls(rng, 32, 600)
    status = draw_trait(rng, kind, 1.5 * calls[10])
    before = importance_from(job, name, calls, status)
    calls[:, 420:] = rng.permuted(calls[:, 420:], axis=1)  # frequencies are everyone's
    assert len(before)
    pd.testing.assert_series_equal(importance_from(job, name, calls, status), before)
