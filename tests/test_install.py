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
from support import ROOT, program, read, simulated_config, snplearn

OFFLINE = ["--no-deps", "--no-index", "--no-build-isolation"]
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


def installed(package, venv):
    """The bin folder of a new environment, which borrows the libraries and the compiled kernels."""
    run(sys.executable, "-m", "venv", "--without-pip", venv)
    # It does not borrow the link to the checkout: a .pth inside a listed folder is not read.
    site = next(venv.glob("lib/*/site-packages"))
    (site / "libraries.pth").write_text(sysconfig.get_path("purelib"))
    run(venv / "bin/python", "-m", "pip", "install", *OFFLINE, "--ignore-installed", package)
    found = run(venv / "bin/python", "-c", "import snplearn; print(snplearn.__file__)")
    assert found.startswith(str(site))
    for path in (ROOT / "scripts").glob("snplearn/**/*.py"):
        shutil.copystat(path, site / path.relative_to(ROOT / "scripts"))
    for path in (ROOT / "scripts").glob("snplearn/**/*.nb[ci]"):
        shutil.copy(path, site / path.relative_to(ROOT / "scripts"))
    return venv / "bin"


def follow_tutorial(commands, folder, steps=None):
    """What each of its blocks of commands prints."""
    blocks = re.findall(r"(?s)```sh\n(.*?)```", (ROOT / "docs/tutorial.md").read_text())[:steps]
    script = f"set -e; exec 2>&1; PATH={commands}:$PATH\n" + "echo =====\n".join(blocks)
    return run("bash", "-c", script, cwd=folder).split("=====\n")


def test_the_tutorial_runs_from_a_wheel(source, tmp_path):
    run(sys.executable, "-m", "pip", "wheel", *OFFLINE, "--wheel-dir", tmp_path, source)
    commands = installed(next(tmp_path.glob("*.whl")), tmp_path / "venv")
    *_, check, first, second, scored = follow_tutorial(commands, tmp_path)
    assert "Going to QC" in check
    for said in (first, second):
        assert len(said.splitlines()) <= 40
        assert said.endswith(f"The report is {tmp_path}/study/results/report.html\n")
    assert "Confirmed loci: APOE" in first
    assert "too few to tell relatives" in first
    assert "Shared between traits: APOE (ad, tau and onset)" in second
    before, after = (float(re.search(r"gain in AUC: (\S+)", said)[1]) for said in (first, second))
    assert after > before
    assert read(tmp_path / "study/results/by_trait/ad/new_samples/metrics.tsv")["auc"].min() > 0.65
    assert "rs429358" in scored
    visits = pd.read_csv(tmp_path / "study/cohort2.csv")
    at_risk = read(tmp_path / "study/results/by_trait/ad/new_samples/risk_by_age.tsv")["sample"]
    assert set(visits.loc[visits["PTID"].isin(at_risk), "DX"]) == {"CN"}


def test_the_tutorial_starts_from_a_git_url(source, tmp_path):
    """pip builds the same wheel from it."""
    commands = installed(f"git+file://{source}", tmp_path / "venv")
    assert "Going to QC" in follow_tutorial(commands, tmp_path, steps=4)[-1]
    assert "exists already" in snplearn("example", "study", cwd=tmp_path, fails=True)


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
        "run", "check", "--config=seed=2", cwd=tmp_path / "study"
    )
    (tmp_path / "study/config.yaml").write_text(text.replace("case: AD", "case: ill"))
    said = snplearn("run", "check", cwd=tmp_path / "study", fails=True)
    assert said.splitlines()[-1].startswith("Error: phenotypes.case: no row")
    assert "exists already" in snplearn("init", "study", cwd=tmp_path, fails=True)
    assert "There is no config.yaml" in snplearn("run", cwd=tmp_path, fails=True)
    assert not (tmp_path / "results").exists()
