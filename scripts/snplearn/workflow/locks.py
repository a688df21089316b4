"""Telling a lock that a killed run left behind from one that still protects something."""

import fcntl
import os
import shutil
import subprocess
import time
from contextlib import suppress
from pathlib import Path
from typing import IO

from snplearn.core.errors import InputError

RUN_LOCK, JOBS_LOCK = Path(".snakemake/snplearn.lock"), Path(".snakemake/snplearn_jobs.lock")
WAIT_SECONDS = 10


def acquire(file: IO[str]) -> bool:
    """Lock a file until it is closed. A process that was just killed may take a moment to let go."""
    for _ in range(WAIT_SECONDS * 10):
        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
            return True
        except BlockingIOError:
            time.sleep(0.1)
        except OSError:
            break
    return False


def show_job_is_alive() -> None:
    """Hold a shared lock until this process ends, as it may outlive the Snakemake that started it."""
    with suppress(OSError):  # a file system with no locks
        fcntl.flock(os.open(JOBS_LOCK, os.O_RDWR | os.O_CREAT, 0o666), fcntl.LOCK_SH)


def require_no_jobs(study: Path, on_cluster: bool) -> None:
    """Stop if a killed run's jobs may still write to the study."""
    if on_cluster and (jobs := _slurm_jobs(study)):
        raise InputError(
            f"The last run was killed, but {len(jobs):,} of its Slurm jobs go on. Wait for them, "
            f"or end them with `scancel {' '.join(jobs)}`, and run this again."
        )
    with open(study / JOBS_LOCK, "a") as file:
        if not acquire(file):
            raise InputError(
                "The last run was killed, but one of its jobs goes on. Wait for it, and run this again."
            )


def _slurm_jobs(study: Path) -> list[str]:
    """Snakemake's executor starts each job in the study's folder, with its rule as the comment."""
    command = ["squeue", "--noheader", "--format=%i|%k|%Z"]
    listing = (
        subprocess.run(command, capture_output=True, text=True) if shutil.which("squeue") else None
    )
    if not listing or listing.returncode:
        raise InputError(
            "The last run was killed, and squeue cannot say whether its cluster jobs go on. "
            "Once they have ended, run `snplearn run --unlock`."
        )
    rows = (line.split("|", 2) for line in listing.stdout.splitlines() if line.count("|") > 1)
    return [
        job
        for job, comment, folder in rows
        if comment.startswith("rule_") and Path(folder) == study.resolve()
    ]
