"""snplearn run"""

import os
import signal
import subprocess
import sys
import time
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, Any

from snplearn.commands.outcome import cause_of_failure, say_answer
from snplearn.commands.progress import showing
from snplearn.commands.watching import Run
from snplearn.core.errors import InputError
from snplearn.core.paths import ROOT
from snplearn.workflow.events import ASKED_BY
from snplearn.workflow.locks import RUN_LOCK, acquire, require_no_jobs

PROFILES = ROOT / "config" / "profiles"
POLL_SECONDS = 0.2
INTERRUPTED = 130
_CLUSTER_OPTIONS = ("--profile", "--executor", "-e")


def main(arguments: list[str]) -> None:
    own = ArgumentParser(add_help=False, allow_abbrev=False)
    own.add_argument("--demo", action="store_true")
    own.add_argument("--verbose", action="store_true")
    own.add_argument("--directory", "-d", type=Path, default=Path())
    own.add_argument("--profile")
    options, rest = own.parse_known_args(arguments)
    command, study = _command(options, rest), options.directory
    with _locked(command, study) as launch:
        status = launch.start().wait() if options.verbose else _watched(launch, study)
    if launch.was_interrupted:
        print("\nStopped. Run it again to go on from here.", file=sys.stderr)
    sys.exit(INTERRUPTED if launch.was_interrupted else status)


def _command(options: Namespace, rest: list[str]) -> list[str]:
    config = options.directory / "config.yaml"
    configured = config.exists() or any(word.startswith(("--config", "-C")) for word in rest)
    if configured == options.demo:
        raise InputError(
            "This folder has a config.yaml. Run the demo in another: `snplearn run --demo -d demo`."
            if configured
            else f"There is no config.yaml in {options.directory.absolute()}. "
            "Write one with `snplearn init .`, or try `snplearn run --demo -d demo`."
        )
    command = [sys.executable, "-m", "snakemake", "--snakefile", str(ROOT / "Snakefile")]
    # Snakemake would take any folder called default, such as a study, for its profile.
    command += ["--workflow-profile", str(ROOT / "profiles" / "default")]
    if config.exists() and any(
        word.partition("=")[0] == "--config" or word[:2] == "-C" for word in rest
    ):
        command += ["--configfile", str(config)]  # for those to add to
    if options.profile:
        shipped = PROFILES / options.profile
        is_shipped = shipped.is_dir() and not Path(options.profile).exists()
        command += ["--profile", str(shipped if is_shipped else options.profile)]
    else:
        command += ["--cores", "all"]
    return [*command, "--directory", str(options.directory), *rest]


class Launch:
    """Snakemake's process, which shares our lock."""

    def __init__(self, command: list[str], lock: IO[str]) -> None:
        self._command, self._lock = command, lock
        self.was_interrupted = False

    def start(self, **options: Any) -> subprocess.Popen[bytes]:
        self.process = subprocess.Popen(self._command, pass_fds=[self._lock.fileno()], **options)
        signal.signal(signal.SIGINT, self._note_interrupt)  # the terminal sends it to Snakemake too
        signal.signal(signal.SIGTERM, lambda *_: self.process.terminate())
        return self.process

    def _note_interrupt(self, *_: object) -> None:
        self.was_interrupted = True


@contextmanager
def _locked(command: list[str], study: Path) -> Iterator[Launch]:
    """Snakemake's locks outlive a killed run. Ours dies with it, and holds where that run's jobs ran."""
    (study / RUN_LOCK).parent.mkdir(parents=True, exist_ok=True)
    with open(study / RUN_LOCK, "a+") as marker:
        launch = Launch(command, marker)
        if not acquire(marker):
            yield launch  # another run is going, or this file system has no locks: Snakemake decides
            return
        marker.seek(0)
        if (killed := marker.read()) and "--unlock" not in command:
            require_no_jobs(study, on_cluster="cluster" in killed)
            subprocess.run([*command, "--unlock"], capture_output=True)
        elsewhere = "SNAKEMAKE_PROFILE" in os.environ or any(
            word.startswith(_CLUSTER_OPTIONS) for word in command
        )
        marker.truncate(0)
        print("cluster" if elsewhere else "local", file=marker, flush=True)
        yield launch
        if launch.process.returncode >= 0:
            marker.truncate(0)


def _watched(launch: Launch, study: Path) -> int:
    """Snakemake's messages go to a file, so that it can go on if this process is killed."""
    run = Run()
    with TemporaryFile("a+b") as messages, showing(run) as show:
        process = launch.start(stderr=messages, env=os.environ | {ASKED_BY: "1"})
        taken, has_ended = 0, False
        while not has_ended:
            time.sleep(POLL_SECONDS)
            has_ended = process.poll() is not None
            fresh = os.pread(messages.fileno(), os.fstat(messages.fileno()).st_size - taken, taken)
            *lines, unfinished = fresh.split(b"\n")
            taken += len(fresh) - len(unfinished)
            for line in lines:
                run.read(line.decode(errors="replace"))
            show()
    if launch.was_interrupted:
        return INTERRUPTED
    if process.returncode:
        print(cause_of_failure(run, study), file=sys.stderr)
    elif run.targets is None:  # an option such as --unlock, whose answer is Snakemake's
        print(*run.said, sep="\n", file=sys.stderr)
    else:
        say_answer(run, study)
    return process.returncode
