"""snplearn away from its checkout: from a wheel, from git, as a module, and read-only."""

import re
import shutil
import subprocess
import sys
import sysconfig

import pandas as pd
import pytest
import yaml

from snplearn.simulate.design import Design
from support import ROOT, program, public_data, read, simulated_config, snplearn

IGNORED = shutil.ignore_patterns(
    ".[!g]*", ".git", "tests", "docs", "demo", "bench", "results", "logs"
)


def run(*command, cwd=None):
    done = subprocess.run(list(map(str, command)), cwd=cwd, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout[-2000:] + done.stderr[-4000:]
    return done.stdout


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    """A git repository of the working tree."""
    folder = shutil.copytree(ROOT, tmp_path_factory.mktemp("source") / "snplearn", ignore=IGNORED)
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    for arguments in (["init"], ["add", "."], [*identity, "commit", "-m", "test"]):
        program("git", "-C", folder, *arguments)
    return folder


@pytest.mark.parametrize("origin", ["wheel", "git"])
def test_an_installed_snplearn_does_the_mouse_study(source, origin, tmp_path):
    mice, venv = public_data("mouse_hs_coat"), tmp_path / "venv"
    pip = [sys.executable, "-m", "pip"]
    offline = ["--no-deps", "--no-index", "--no-build-isolation"]
    run(sys.executable, "-m", "venv", "--without-pip", venv)
    # It borrows the libraries, but not the link to the checkout: a .pth inside a listed folder is not read.
    site = next(venv.glob("lib/*/site-packages"))
    (site / "libraries.pth").write_text(sysconfig.get_path("purelib"))
    package = f"git+file://{source}"
    if origin == "wheel":
        run(*pip, "wheel", *offline, "--wheel-dir", tmp_path, source)
        package = next(tmp_path.glob("*.whl"))
    run(venv / "bin/python", "-m", "pip", "install", *offline, "--ignore-installed", package)
    assert run(venv / "bin/python", "-c", "import snplearn; print(snplearn.__file__)").startswith(
        str(site)
    )
    files = [
        "--genotypes",
        mice / "mouse.bed",
        "--phenotypes",
        mice / "phenotypes.tsv",
        "--build",
        "other",
    ]
    run(
        venv / "bin/snplearn",
        "init",
        tmp_path / "study",
        *files,
        "--status",
        "albino",
        "--case",
        2,
        "--control",
        1,
    )
    with open(tmp_path / "study/config.yaml", "a") as config:
        config.write("splits: {max_kinship: 0.25, count: 1}\nmodels: [logistic]\nscores: []\n")
        config.write("snp_sets: {seventh: {include: [7:1-100000000]}}\n")
    if origin == "git":  # pip builds the same wheel from it
        run(venv / "bin/snplearn", "run", "check", cwd=tmp_path / "study")
        assert "1,814 samples" in (tmp_path / "study/results/check.txt").read_text()
        return
    run(venv / "bin/snplearn", "run", cwd=tmp_path / "study")
    assert read(tmp_path / "study/results/metrics.tsv")["auc"].min() > 0.98
    assert read(tmp_path / "study/results/hits.tsv")["variant"][0].startswith("7:")


@pytest.fixture
def config(tmp_path):
    design = Design(people=400, variants=300, cohorts=1, e4_odds_ratio=8)
    return simulated_config(design, tmp_path, scores=[], splits={"count": 1})


def test_a_new_kernel_runs_from_an_unwritable_install_with_no_home(source, tmp_path):
    root = shutil.copytree(source, tmp_path / "copy", ignore=IGNORED)
    (root / "scripts/snplearn/new.py").write_text(
        "from numba import njit\n\n@njit(cache=True)\ndef twice(x):\n    return 2 * x\n"
    )
    # A file in the cache folder's place stops root too.
    shutil.rmtree(root / "scripts/snplearn/__pycache__", ignore_errors=True)
    (root / "scripts/snplearn/__pycache__").touch()
    alone = ["env", "-i", "HOME=/dev/null/none", f"PYTHONPATH={root}/scripts", f"TMPDIR={tmp_path}"]
    assert (
        run(*alone, sys.executable, "-c", "from snplearn.new import twice; print(twice(4))")
        == "8\n"
    )


def test_the_workflow_is_a_module_with_a_prefix(config, tmp_path):
    config |= {"models": ["logistic", "ensemble"], "scores": ["interactions"]}
    (tmp_path / "Snakefile").write_text(
        f"module snplearn:\n    snakefile: {str(ROOT / 'Snakefile')!r}\n    config: {config!r}\n"
        "    prefix: 'inner'\n\nuse rule * from snplearn as snplearn_*\n"
    )
    run(
        sys.executable,
        "-m",
        "snakemake",
        "--cores",
        2,
        "snplearn_evaluate",
        "snplearn_discover",
        cwd=tmp_path,
    )
    assert (tmp_path / "inner/results/scores/interactions.tsv").exists()
    assert not (tmp_path / "results").exists()


def test_init_proposes_each_kind_of_trait_and_sees_visits(tmp_path):
    simulated_config(Design(people=120, variants=200), tmp_path)
    table = read(tmp_path / "phenotypes.tsv").rename(columns={"tau": "CSF tau (pg/ml)"})
    pd.concat([table.assign(EXAMDATE=day) for day in ("2019-03-01", "2020-01-31")]).to_csv(
        tmp_path / "visits.csv", index=False
    )
    snplearn(
        "init", ".", "--genotypes", "genotypes.bed", "--phenotypes", "visits.csv", cwd=tmp_path
    )
    text = (tmp_path / "config.yaml").read_text()
    text = re.sub(r"(?m)^# (traits:|  \w+: \{(status|value|time))", r"\1", text)
    (tmp_path / "config.yaml").write_text(
        text.replace("FILL_IN, control: FILL_IN", "AD, control: CN")
    )
    snplearn("run", "check", cwd=tmp_path)
    summary = (tmp_path / "results/check.txt").read_text()
    assert "240 visits of 120 people" in summary
    assert set(re.findall(r"Trait (.*):", summary)) >= {
        "status (case-control)",
        "csf_tau_pg_ml (quantitative)",
        "onset (time-to-event)",
    }


def test_init_fills_in_what_the_files_show_and_guesses_no_status(tmp_path):
    simulated_config(Design(people=120, variants=200, build="GRCh37"), tmp_path)
    table = read(tmp_path / "phenotypes.tsv").rename(columns={"IID": 'my "id": #1'})
    table[table.columns[::-1]].to_excel(tmp_path / "people.xlsx", index=False)
    said = snplearn(
        "init",
        "study",
        "--preset",
        "swat",
        "--genotypes",
        "*.bed",
        "--phenotypes",
        "people.xlsx",
        cwd=tmp_path,
    )
    assert "Fill in status, case, control" in said
    text = (tmp_path / "study/config.yaml").read_text()
    written = yaml.safe_load(text)
    assert (written["build"], written["preset"], written["phenotypes"]["id"]) == (
        "GRCh37",
        "swat",
        'my "id": #1',
    )
    assert "'diagnosis' ('" in text
    assert "`status` is required" in snplearn("run", "check", cwd=tmp_path / "study", fails=True)
    for key, value in {"status": "diagnosis", "case": "AD", "control": "CN"}.items():
        text = text.replace(f"  {key}: #", f"  {key}: {value} #")
    (tmp_path / "study/config.yaml").write_text(text.replace("\n", "\r\n"), encoding="utf-16")
    assert "Size: 120 samples and about 200 variants" in snplearn(
        "run", "check", cwd=tmp_path / "study"
    )
    (tmp_path / "study/config.yaml").write_text(text)
    assert "Size: 120 samples" in snplearn(
        "run", "check", "--config", "seed=2", cwd=tmp_path / "study"
    )
    (tmp_path / "study/config.yaml").write_text(text.replace("case: AD", "case: ill"))
    said = snplearn("run", "check", cwd=tmp_path / "study", fails=True)
    assert said.splitlines()[-1].startswith("Error: phenotypes.case: no row")
    assert "exists already" in snplearn("init", "study", cwd=tmp_path, fails=True)
    assert "There is no config.yaml" in snplearn("run", cwd=tmp_path, fails=True)
    assert not (tmp_path / "results").exists()
