"""The model that is fitted on everyone, in people that it has not seen."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.special import expit

from snplearn.genotypes.matrix import Genotypes
from snplearn.methods.fitting import Fitting
from snplearn.methods.job_files import read_tables, save_job, with_members
from snplearn.methods.registry import METHODS, MODELS
from snplearn.methods.running import views_of
from snplearn.methods.saved import SavedModel
from snplearn.stats.roc import auc
from snplearn.traits.roles import FINAL, FIT, TEST, VALIDATION
from snplearn.traits.splits import draw_splits, final_people
from support import (
    DEFAULTS,
    changed,
    draw_status,
    random_calls,
    spaced_variants,
    study_of,
    toy_ontology,
)
from test_every_method import QUICK

PEOPLE = 2400


def fit_all(name, calls, status, folder, covariates=None):
    """The final model's and split 1's scores beyond the first PEOPLE, and the controls' quantiles."""
    variants = spaced_variants(len(calls), 30_000_000).assign(
        gene=[f"G{n // 2}" for n in range(len(calls))]
    )
    study = study_of(calls[:, :PEOPLE].copy(), status[:PEOPLE], "all", covariates, variants)
    study = replace(study, ontology=toy_ontology(variants))
    study.participants.roles[:] = [
        np.resize(np.roll([TEST] * 3 + [VALIDATION] + [FIT] * 6, n), PEOPLE) for n in (0, 5)
    ]
    members = ["logistic", "stepwise"] * METHODS[name].fits.stacks
    for each in [*members, name]:
        method = DEFAULTS.instance(each)
        fitting = Fitting(
            method._replace(settings=changed(method.settings, **QUICK.get(each, {}))),
            "all",
            "other",
            folder / each,
            None,
        )
        views = views_of(
            study, each, np.arange(len(calls)), 1, [1, 2, FINAL], final_people=np.ones(PEOPLE, bool)
        )
        *views, final = with_members(
            views, {other: [folder / other] for other in members if each == name}
        )
        save_job(folder / each, *fitting.in_splits(views, threads=1))
        controls = fitting.final(final, study.participants.everyone, read_tables([folder / each]))[
            "controls"
        ]
    models = (
        SavedModel.load(folder / name / f"{file}.safetensors") for file in ("final", "split_1")
    )
    new, rows = (
        Genotypes.in_memory(calls[:, PEOPLE:].copy()),
        variants.reset_index().set_index("variant")["index"],
    )
    return *(model.score(new.take(rows[model.variants].to_numpy())) for model in models), controls[
        "score"
    ]


@pytest.mark.parametrize("name", MODELS)
def test_it_is_calibrated_and_no_worse_than_a_split_s(name, rng, tmp_path):
    calls, age = random_calls(rng, 40, 8000), rng.normal(size=8000)
    status = draw_status(rng, 1.1 * calls[:4].sum(axis=0) + age) * (rng.random(8000) < 0.8)
    score, of_split, controls = fit_all(name, calls, status, tmp_path, age[:PEOPLE, None])
    is_case = status[PEOPLE:] == 1
    assert auc(score, is_case) > max(auc(of_split, is_case) - 0.01, 0.63)
    assert expit(score).mean() == pytest.approx(is_case.mean(), rel=0.1)
    assert np.polyfit(expit(score), is_case, 1)[0] == pytest.approx(1, abs=0.25)
    percentiles = np.searchsorted(controls, score[~is_case]) / 2
    np.testing.assert_allclose(np.quantile(percentiles, [0.1, 0.5, 0.9]), [10, 50, 90], atol=5)


@pytest.mark.parametrize("name", ["logistic", "mlp", "xgboost"])
def test_it_claims_little_of_noise(name, rng, tmp_path):
    score, *_ = fit_all(
        name, random_calls(rng, 40, 3000), draw_status(rng, np.zeros(3000)), tmp_path
    )
    assert np.ptp(np.quantile(score, [0.01, 0.99])) < np.log(2)


def test_percentiles_hold_where_the_fit_is_far_closer_to_its_own_people(rng, tmp_path):
    calls = random_calls(rng, 5000, 5000)
    status = draw_status(rng, rng.normal(0, 0.05, 5000) @ calls)
    score, _, controls = fit_all("prs", calls, status, tmp_path)
    percentiles = np.searchsorted(controls, score[status[PEOPLE:] == 0]) / 2
    np.testing.assert_allclose(np.quantile(percentiles, [0.1, 0.5, 0.9]), [10, 50, 90], atol=4)


@pytest.mark.parametrize("balance", [False, True])
def test_its_people_are_everyone_unless_training_is_balanced(rng, balance):
    people = study_of(random_calls(rng, 1, 900), (np.arange(900) % 3 == 0) * 1.0).participants
    settings = changed(DEFAULTS.splits, balance=balance, train_size=100)
    chosen = final_people(
        people.samples, draw_splits(people.samples, people.relatives, settings, 1), settings, 1
    )
    assert people.trait.take(chosen).counts == {"cases": 300, "controls": 300 if balance else 600}
