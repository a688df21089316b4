"""A killed run and a full disk leave nothing that passes as done."""

import os
import re
import shutil
import signal
import subprocess
import sys
import time

import numpy as np
import pandas as pd
import pytest
import yaml

from snplearn.core.errors import InputError
from snplearn.pages.page import Page
from snplearn.simulate.design import Design
from snplearn.workflow import locks
from support import Workflow, read, simulated_config, snplearn

TARGETS = ["evaluate", "predict"]


@pytest.fixture(scope="module")
def undisturbed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("undisturbed")
    design = Design(people=600, variants=3000, cohorts=1)
    config = simulated_config(
        design, folder, "genotypes.vcf.gz", models=["prs"], splits={"count": 3}
    )
    return Workflow(folder, config | {"predict": {"genotypes": config["genotypes"]}}).run(*TARGETS)


def assert_same_results(folder, expected):
    def listed(results):
        return sorted(path.relative_to(results) for path in results.rglob("*"))

    assert listed(folder / "results") == listed(expected.results)
    for name in listed(expected.results):
        if name.name.endswith((".tsv", ".tsv.gz")):
            pd.testing.assert_frame_equal(read(folder / "results" / name), expected.table(name))


def test_runs_killed_in_import_training_and_scoring_resume_to_the_same_tables(
    undisturbed, tmp_path
):
    (tmp_path / "config.yaml").write_text(yaml.safe_dump(undisturbed.config))
    for sign in (
        "genotypes/.*.partial/*",
        "work/fits/prs/*/*/*.safetensors",
        "new_samples/.*.partial/*",
    ):
        command = [sys.executable, "-m", "snplearn", "run", *TARGETS]
        with subprocess.Popen(
            command, cwd=tmp_path, start_new_session=True, stderr=subprocess.DEVNULL
        ) as run:
            while not any((tmp_path / "results").glob(sign)):
                assert run.poll() is None, f"it ended before {sign} appeared"
                time.sleep(0.002)
            os.killpg(run.pid, signal.SIGKILL)
        assert not (tmp_path / "results/new_samples/predictions.tsv").exists()
    snplearn("run", *TARGETS, cwd=tmp_path)
    assert_same_results(tmp_path, undisturbed)


def test_a_full_disk_stops_the_run_and_the_rerun_gives_the_same_tables(undisturbed, tmp_path):
    disk, run = tmp_path / "results", Workflow(tmp_path, undisturbed.config)
    disk.mkdir()

    def mount(options):
        return subprocess.run(
            ["mount", "-t", "tmpfs", "-o", options, "none", disk], capture_output=True
        ).returncode

    if not shutil.which("mount") or mount("size=200k"):
        pytest.skip("needs the right to mount a small disk")
    try:
        messages = []
        while (done := run.attempt(*TARGETS)).returncode:
            assert "Traceback" not in done.stdout, done.stdout
            messages.append(re.search("^Error: (.*)", done.stdout, re.MULTILINE)[1])
            assert re.search("No space left|disk full", messages[-1])
            assert mount(f"remount,size={200 + 400 * len(messages)}k") == 0
        assert len(messages) >= 3
        assert_same_results(tmp_path, undisturbed)
    finally:
        subprocess.run(["umount", "--lazy", disk], check=True)


def test_a_lock_is_kept_while_a_killed_runs_jobs_go_on(tmp_path, monkeypatch):
    (tmp_path / ".snakemake").mkdir()
    squeue = tmp_path / "squeue"
    squeue.write_text(
        "#!/bin/sh\necho '7|rule_find_pcs|/other'; "
        f"echo '8|rule_find_pcs|{tmp_path}'; echo '9|(null)|{tmp_path}'\n"
    )
    squeue.chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr(locks, "WAIT_SECONDS", 1)
    with pytest.raises(InputError, match="`scancel 8`"):
        locks.require_no_jobs(tmp_path, on_cluster=True)
    squeue.unlink()
    with pytest.raises(InputError, match="squeue cannot say"):
        locks.require_no_jobs(tmp_path, on_cluster=True)
    job = "from snplearn.workflow.locks import *; show_job_is_alive(); print(flush=True); input()"
    with subprocess.Popen(
        [sys.executable, "-c", job], cwd=tmp_path, stdin=subprocess.PIPE, stdout=subprocess.PIPE
    ) as orphan:
        orphan.stdout.readline()
        with pytest.raises(InputError, match="one of its jobs goes on"):
            locks.require_no_jobs(tmp_path, on_cluster=False)
        orphan.communicate(b"\n")
    locks.require_no_jobs(tmp_path, on_cluster=False)


def test_a_failed_figure_costs_only_itself(tmp_path):
    page = Page(tmp_path)
    page.section("Figures")
    for name, heights in (("broken", "many"), ("sound", [1, 2])):
        with page.figure(name, name, "table.tsv") as (axis,):
            axis.plot(np.asarray(heights, float))
    assert "The figure broken could not be drawn" in page.render("")
    assert [path.name for path in tmp_path.glob("*.png")] == ["sound.png"]
