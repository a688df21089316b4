"""The `snplearn` command."""

import sys

import numpy as np

from benchmarks.timing import BENCH, THREADS, cost, plink
from snplearn.simulate.design import Design
from support import Workflow, read, simulated_config

SNPLEARN = [sys.executable, "-m", "snplearn"]


def best(*arguments):
    return min(cost(*SNPLEARN, *arguments) for _ in range(3)).seconds


def bench_predict():
    """10,000 people with a 200,000-variant PRS, from a .pgen, against plink2 --score."""
    design = Design(people=10_000, variants=200_000, rare_share=0, missing_rate=0)
    config = simulated_config(
        design,
        BENCH / "predict",
        models=["prs"],
        splits={"count": 1, "train_size": 500},
        prs={"min_maf": 0},
    )
    study = Workflow(BENCH / "predict", config).run("results/models")
    store, models = study.results / "genotypes/genotypes", study.results / "models"
    (BENCH / "one.txt").write_text("sim000001\n")
    cost(
        "plink2",
        "--pfile",
        store,
        "--keep",
        BENCH / "one.txt",
        "--make-pgen",
        "--out",
        BENCH / "one",
    )
    one, everyone = (
        best(
            "predict",
            "--models",
            models,
            f"{stem}.pgen",
            "--out",
            BENCH / "scored",
            "--threads",
            THREADS,
        )
        for stem in (BENCH / "one", store)
    )
    peer = plink(
        "plink2",
        "--pfile",
        store,
        "--score",
        models / "prs/all/pgs_catalog.txt.gz",
        1,
        4,
        6,
        "cols=scoresums",
        repeats=3,
    )
    yield "snplearn, with PCs and the ancestry check, s", everyone
    yield "  of which start-up and matching, as for one person, s", one
    yield "plink2, s", peer.seconds
    gap = (
        read(BENCH / "plink.sscore")["SCORE1_SUM"] - read(BENCH / "scored/predictions.tsv")["score"]
    )
    yield "largest gap in log odds, less the intercept", float(np.abs(gap - gap.mean()).max())


def bench_help():
    """snplearn --help."""
    yield "s", best("--help")
