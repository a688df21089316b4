"""Studies at the edges run with every model, or stop at once with the reason."""

import re
from dataclasses import replace

import numpy as np
import pytest

from snplearn.methods.registry import MODELS
from snplearn.methods.running import narrowed, run_ranker
from snplearn.methods.spec import Instance
from snplearn.simulate.design import Design
from support import (
    DEFAULTS,
    Workflow,
    changed,
    random_calls,
    read,
    simulated_annotation,
    simulated_config,
    view_of,
)
from test_every_method import fitted_and_scores

SMALL = Design(people=300, variants=200, cohorts=1, duplicates=0, siblings=0)
QUICK = {"xgboost": {"draws": 2}, "swat": {"fewest_kept": 1, "window": 12}, "gennet": {"epochs": 5}}


def test_thirty_people_on_one_chromosome_run_with_every_method(tmp_path):
    config = simulated_config(
        replace(SMALL, people=30), tmp_path, models=MODELS, splits={"count": 1}, **QUICK
    )
    people = read(tmp_path / "phenotypes.tsv")
    people["age"] = people.index % 12 + np.where(people["diagnosis"] == "AD", 70, 78)
    people.to_csv(tmp_path / "phenotypes.tsv", sep="\t", index=False)
    config["phenotypes"]["covariates"] = ["age"]
    bim = tmp_path / "genotypes.bim"
    rows = [line.split("\t") for line in bim.read_text().splitlines()]
    bim.write_text(
        "".join(f"7 . 0 {1000 * n + 1} {row[4]} {row[5]}\n" for n, row in enumerate(rows))
    )
    run = Workflow(tmp_path, config | {"annotation": simulated_annotation(tmp_path)}).run()
    assert run.table("metrics.tsv")["model"].tolist() == MODELS
    report = (run.results / "report.html").read_text()
    assert "the study is small" in report
    assert "Prediction cannot be judged" in report
    assert not re.search(r"\bnan\b", run.report())
    assert "The covariate age alone predicts status" in report
    assert "APOE cannot be typed" in report


@pytest.mark.parametrize(
    ("cases", "frequency"), [(20, (0.2, 0.5)), (500, (0.001, 0.004))], ids=["1:50", "all rare"]
)
@pytest.mark.parametrize("name", MODELS)
def test_few_cases_and_rare_variants_give_finite_scores(rng, name, cases, frequency):
    status = np.arange(1000) % (1000 // cases) == 0
    view, _ = view_of(random_calls(rng, 30, 1000, frequency), status)

    def settings_of(method):
        settings = changed(DEFAULTS.section(method), **QUICK.get(method, {}))
        return changed(settings, min_maf=0.0005) if hasattr(settings, "min_maf") else settings

    if ranker := getattr(settings_of(name), "select", None):
        (view,) = narrowed(
            [view], run_ranker(Instance(ranker, ranker, settings_of(ranker)), [view], 30, 1), 1, 30
        )
    assert np.isfinite(fitted_and_scores(name, view, **dict(settings_of(name)))[1]).all()


def test_all_rare_variants_stop_the_models_that_need_common_ones(tmp_path):
    config = simulated_config(
        replace(SMALL, people=2000), tmp_path, snp_sets={"rare": {"include": "rare.txt"}}
    )
    run = Workflow(tmp_path, config | {"snp_sets": None}).run("results/qc/variants.tsv.gz")
    run.table("qc/variants.tsv.gz").query("frequency < 0.008")["variant"].to_csv(
        tmp_path / "rare.txt", index=False
    )
    assert "prs.min_maf is 0.01" in Workflow(tmp_path, config).error()
    assert not (run.results / "work/fits").exists()


def test_too_few_cases_stop_before_the_import(tmp_path):
    run = Workflow(tmp_path, simulated_config(replace(SMALL, log_odds=-4.8), tmp_path))
    assert "The study has" in run.error()
    assert not (run.results / "genotypes").exists()
