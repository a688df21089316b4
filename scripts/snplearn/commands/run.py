"""snplearn run"""

import os
import signal
import subprocess
import sys
import time
from argparse import ArgumentParser
from pathlib import Path

from snplearn.core.errors import InputError
from snplearn.core.paths import ROOT
from snplearn.workflow.locks import RUN_LOCK, acquire, require_no_jobs

PROFILES = ROOT / "config" / "profiles"
_CLUSTER_OPTIONS = ("--profile", "--executor", "-e")


def main(arguments: list[str]) -> None:
    own = ArgumentParser(add_help=False, allow_abbrev=False)
    own.add_argument("--demo", action="store_true")
    own.add_argument("--directory", "-d", type=Path, default=Path())
    own.add_argument("--profile")
    options, rest = own.parse_known_args(arguments)
    configured = (options.directory / "config.yaml").exists() or any(
        word.startswith(("--config", "-C")) for word in rest
    )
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
    if {"--config", "-C"} & set(rest) and (options.directory / "config.yaml").exists():
        command += ["--configfile", str(options.directory / "config.yaml")]  # for those to add to
    if options.profile:
        shipped = PROFILES / options.profile
        command += [
            "--profile",
            str(
                shipped
                if shipped.is_dir() and not Path(options.profile).exists()
                else options.profile
            ),
        ]
    else:
        command += ["--cores", "all"]
    command += ["--directory", str(options.directory), *rest]
    began = time.time()
    if status := _run_and_recover(command, options.directory):
        _repeat_errors(options.directory / "logs", began)
    sys.exit(status)


def _repeat_errors(logs: Path, since: float) -> None:
    """Snakemake's account of a failed job scrolls the job's own message away."""
    recent = (path for path in logs.rglob("*.log") if path.stat().st_mtime >= since)
    lines = (line for path in recent for line in path.read_text(encoding="utf-8").splitlines())
    for message in dict.fromkeys(line for line in lines if line.startswith("Error: ")):
        print(f"\n{message}", file=sys.stderr)


def _run_and_recover(command: list[str], study: Path) -> int:
    """Snakemake's locks outlive a killed run. Ours dies with it, and holds where that run's jobs ran."""
    (study / RUN_LOCK).parent.mkdir(parents=True, exist_ok=True)
    with open(study / RUN_LOCK, "a+") as marker:
        if not acquire(marker):
            # Another run is going, or this file system has no locks: Snakemake decides.
            return subprocess.call(command)
        marker.seek(0)
        if (killed := marker.read()) and "--unlock" not in command:
            require_no_jobs(study, on_cluster="cluster" in killed)
            subprocess.run([*command, "--unlock"], capture_output=True)
        elsewhere = "SNAKEMAKE_PROFILE" in os.environ or any(
            word.startswith(_CLUSTER_OPTIONS) for word in command
        )
        marker.truncate(0)
        print("cluster" if elsewhere else "local", file=marker, flush=True)
        with subprocess.Popen(command, pass_fds=[marker.fileno()]) as snakemake:
            signal.signal(signal.SIGINT, signal.SIG_IGN)  # the terminal sends it to Snakemake too
            signal.signal(signal.SIGTERM, lambda *_: snakemake.terminate())
        if snakemake.returncode >= 0:
            marker.truncate(0)
        return snakemake.returncode
