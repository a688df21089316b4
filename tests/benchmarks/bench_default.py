"""The default run from nothing, against the last release on the same libraries, but for its own XGBoost."""

import os
import re
import shutil
import sys
from unittest.mock import patch

from benchmarks.bench_association import LARGE
from benchmarks.bench_scale import from_nothing, step_costs
from benchmarks.timing import BENCH, cost
from snplearn.simulate.design import Design
from support import DATA, ROOT, Workflow, program, simulated_config

RELEASE = "558c0d4"


def released():
    folder = BENCH / RELEASE
    if not folder.exists():
        program("git", "-C", ROOT, "archive", RELEASE, "--output", archive := f"{folder}.tar")
        shutil.unpack_archive(archive, folder)
        # It meets a slow path in later XGBoosts, which would flatter the comparison.
        pinned = re.search(r"xgboost-cpu==\S+", (folder / "constraints.txt").read_text())[0]
        cost(
            sys.executable,
            "-m",
            "pip",
            "install",
            "--no-deps",
            "--target",
            folder / "scripts",
            pinned,
        )
        with patch.dict(os.environ, PYTHONPATH=str(folder / "scripts")):
            cost(sys.executable, "-m", "snplearn.workflow.warm_up")
    return folder


def against_release(name, design, repeats):
    config = simulated_config(design, BENCH / name)
    for label, root in (("now", ROOT), (RELEASE, released())):
        workflow = Workflow(BENCH / name / label, config, root)
        with patch.dict(os.environ, PYTHONPATH=str(root / "scripts")):
            yield f"{label}, s", min(from_nothing(workflow) for _ in range(repeats))
        steps = step_costs(workflow)["seconds"].nlargest(8)
        yield "  slowest steps, s", ", ".join(f"{step} {each:.1f}" for step, each in steps.items())
        aucs = workflow.table("metrics.tsv").groupby("model")["auc"].mean()
        yield "  AUC", ", ".join(f"{model} {each:.4f}" for model, each in aucs.items())
        yield "  loci", int((workflow.table("hits.tsv")["method"] == "any").sum())


def bench_default_small():
    """503 x 607."""
    yield from against_release("default_small", Design(people=503, variants=607, cohorts=1), 3)


def bench_default_large():
    """40,000 x 25,000, with the realistic disease."""
    design = LARGE.with_loci_of(DATA / "ad_loci/bellenguez2022.tsv")
    yield from against_release("default_large", design, 1)
