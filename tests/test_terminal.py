"""What `snplearn run` shows: piped, in a real terminal, on a failure and on Ctrl-C."""

import os
import pty
import re
import subprocess
import sys
from contextlib import suppress

import pytest
import yaml

from snplearn.commands.outcome import cause_of_failure
from snplearn.commands.watching import STAGES, Job, Run
from snplearn.simulate.design import Design
from support import ROOT, simulated_config, snplearn

STYLING = re.compile(r"\x1b\[[0-9;?]*[A-Za-z]")


@pytest.fixture
def study(tmp_path):
    design = Design(
        people=400, variants=51, cohorts=1, e4_odds_ratio=9, batch_variants=0, block_size=1
    )
    settings = {"models": ["logistic"], "scores": [], "splits": {"count": 1}}
    config = simulated_config(design, tmp_path, **settings)
    (tmp_path / "config.yaml").write_text(yaml.safe_dump(config))
    return tmp_path


def in_terminal(folder, *arguments, interrupt_at=None):
    """All that reaches a terminal, and the exit status. Ctrl-C is typed once some text appears."""
    master, slave = pty.openpty()
    command = [sys.executable, "-m", "snplearn", "run", *arguments]
    # The first process of a session takes the terminal that it opens as its own.
    own = f"import os, sys; os.login_tty({slave}); os.execv(sys.argv[1], sys.argv[1:])"
    environment = os.environ | {"TERM": "xterm", "COLUMNS": "80", "TTY_INTERACTIVE": "1"}
    seen = b""
    with subprocess.Popen(
        [sys.executable, "-c", own, *command], cwd=folder, env=environment, pass_fds=[slave]
    ) as run:
        os.close(slave)
        with suppress(OSError):
            while more := os.read(master, 1 << 16):
                seen += more
                if interrupt_at and re.search(
                    interrupt_at, STYLING.sub("", seen.decode(errors="replace"))
                ):
                    interrupt_at = None
                    os.write(master, b"\x03")
    os.close(master)
    return seen.decode(), run.returncode


def test_a_terminal_shows_stages_stops_cleanly_and_goes_on_to_the_answer(study):
    seen, status = in_terminal(study, interrupt_at=r"Quality control.* [1-9]/\d+ +running")
    assert (status, "Traceback" in seen, "Error" in seen) == (130, False, False)
    assert seen.rstrip().endswith("Stopped. Run it again to go on from here.")

    seen, status = in_terminal(study)
    assert status == 0
    assert re.search(r"so far, about \d+ s left", seen)
    last_screen = STYLING.sub("", seen.rpartition("\x1b[2K")[2]).splitlines()
    assert re.fullmatch(
        r"Writing the report .* 1/1 +done *", next(filter(re.compile("Writing").match, last_screen))
    )
    assert any(line.startswith("Confirmed loci: APOE") for line in last_screen)
    assert max(map(len, last_screen[:-1])) <= 80
    assert seen.rfind("\x1b[?25h") > seen.rfind("\x1b[?25l")  # the cursor is back

    again = snplearn("run", cwd=study).splitlines()
    assert again[0] == "Everything is up to date."
    assert again[2].startswith("Confirmed loci: APOE")
    assert again[-1] == f"The report is {study}/results/report.html"


def test_check_and_snakemakes_own_options_print_their_answers(study):
    for _ in ("at first", "when it is up to date"):
        said = snplearn("run", "check", cwd=study)
        assert said.endswith((study / "results/check.txt").read_text())
    assert "Job stats" in snplearn("run", "compress", "--verbose", cwd=study)
    assert "rule filter_calls" in snplearn("run", "qc", "--dry-run", cwd=study)
    assert (
        snplearn("run", "--no-such", cwd=study, fails=True)
        == "Error: unrecognized arguments: --no-such\n"
    )
    assert "no_target" in snplearn("run", "no_target", cwd=study, fails=True)


def test_a_failure_prints_its_cause_alone(study):
    bed = study / "genotypes.bed"
    bed.write_bytes(bed.read_bytes()[:-1])
    (line,) = snplearn("run", "compress", cwd=study, fails=True).splitlines()
    assert line.startswith("Error: genotypes.bed has 5,102 bytes")


@pytest.mark.parametrize(
    ("logged", "cause"),
    [
        ("", "fit_model ended with no message"),
        ("Traceback:\nKeyError: 1\nTook 1 s", "fit_model failed unexpectedly (KeyError: 1)"),
        ("\nError: the cell \x1b[2J is no number.\n\nTook 1 s", "the cell  [2J is no number."),
    ],
)
def test_each_way_of_failing_has_its_words(tmp_path, logged, cause):
    (tmp_path / "job.log").write_text(logged)
    job = Job(1, "fit_model", "methods", "job.log", None, True, 1, "failed")
    assert cause_of_failure(Run({1: job}), tmp_path).startswith(f"Error: {cause}")


def test_every_file_of_rules_has_a_stage():
    files = {path.stem for path in ROOT.glob("rules/*.smk")} - {"common"}
    assert files <= {name for names in STAGES.values() for name in names}
