"""The `snplearn` command and the calculator page."""

import sys
import time

import numpy as np
import pandas as pd

from benchmarks.timing import BENCH, THREADS, cost, plink
from snplearn.family.page import create_app
from snplearn.family.risk import assess
from snplearn.simulate.design import Design
from support import DEFAULTS, Workflow, changed, read, simulated_config
from test_family import as_cells, parsed, simulate_family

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


def wide_family(size):
    """Simulated: each man marries in a founder, but every tenth of those wives is his cousin."""
    family = simulate_family(np.random.default_rng(1), size, loops=False)
    person = family["person"]
    has_parents = (person > 1) & ((person % 2 == 0) | (person % 20 == 19))
    father = (person // 6 - person % 2).clip(0) * 2
    return as_cells(
        family.assign(
            father=father.where(has_parents, -1), mother=(father + 1).where(has_parents, -1)
        )
    )


def bench_family():
    """Simulated pedigrees with cousin marriages; a table of families; the page."""
    for size in (200, 2000):
        cells, began = wide_family(size), time.perf_counter()
        assess(parsed(cells), changed(DEFAULTS.family_risk, subject="p1"))
        yield f"{size} people, inference, s", time.perf_counter() - began
        cells.to_csv(path := BENCH / "family.tsv", sep="\t", index=False)
        yield (
            "  the command, with its figure, s",
            best("family-risk", path, "--subject", "p1", "--out", BENCH / "family"),
        )
    for count in (400, 4000):
        rng = np.random.default_rng(1)
        pd.concat(as_cells(simulate_family(rng, 5, False), f"f{n}_") for n in range(count)).to_csv(
            path, sep="\t", index=False
        )
        yield (
            f"--validate on {5 * count} people, s",
            best("family-risk", "--validate", path, "--out", BENCH / "family"),
        )
    client, times = create_app(DEFAULTS.family_risk).test_client(), []
    for _ in range(3):
        began = time.perf_counter()
        client.post("/", data={"you_age": "50"})
        times.append(time.perf_counter() - began)
    yield "the page's answer, s", min(times)


def bench_help():
    """snplearn --help."""
    yield "s", best("--help")
