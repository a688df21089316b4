"""Error rates and power over many simulated cohorts, through the workflow."""

from dataclasses import replace

import pandas as pd
from sklearn.metrics import roc_auc_score

from benchmarks.timing import BENCH
from snplearn.simulate.design import Design
from support import Workflow, read, simulated_config

CONFOUNDED = Design(people=3000, variants=4000, confounding=1.5, duplicates=60, siblings=100)


def cohorts(name, design, seeds, *targets, **settings):
    for seed in seeds:
        folder = BENCH / name / str(seed)
        config = simulated_config(replace(design, seed=seed), folder, **settings)
        yield Workflow(folder, config).run(*targets)


def mean_auc(workflows):
    metrics = pd.concat([workflow.table("metrics.tsv") for workflow in workflows])
    for model, means in metrics.groupby("model")[["auc", "auc_adjusted"]].mean().iterrows():
        yield f"{model}, raw AUC", means["auc"]
        yield f"{model}, adjusted AUC", means["auc_adjusted"]


def bench_null_auc():
    """10 cohorts of 3,000 with confounding, duplicates and siblings but no genetic risk."""
    null = CONFOUNDED.without_genetic_risk()
    yield from mean_auc(cohorts("null", null, range(1, 11), "evaluate", models=["mlp", "logistic"]))


def bench_planted_auc():
    """3 such cohorts with genetic risk."""
    workflows = list(
        cohorts("planted", CONFOUNDED, range(1, 4), "evaluate", models=["mlp", "logistic"])
    )
    yield from mean_auc(workflows)
    truth = [
        roc_auc_score(
            read(run.folder / "phenotypes.tsv")["diagnosis"] == "AD",
            read(run.folder / "truth_people.tsv")["genetic_log_odds"],
        )
        for run in workflows
    ]
    yield "the true genetic risk, AUC", sum(truth) / len(truth)
