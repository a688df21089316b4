"""Wall time and peak memory of commands and of workflow steps."""

import os
import subprocess
import time
from typing import NamedTuple

from support import ROOT

BENCH = ROOT / "bench"
THREADS = 2


class Cost(NamedTuple):
    seconds: float
    megabytes: float  # of the largest process; never less than the peak of the one that measures


def cost(*command):
    start = time.perf_counter()
    with subprocess.Popen(
        list(map(str, command)), stdout=subprocess.PIPE, stderr=subprocess.STDOUT
    ) as process:
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise RuntimeError(output.decode()[-3000:])
    return Cost(time.perf_counter() - start, usage.ru_maxrss / 1024)


def plink(program, *arguments, repeats=2):
    """The best of a few runs. Left to reserve half the machine's memory, PLINK is slower."""
    options = ["--threads", THREADS, "--memory", 2000, "--out", BENCH / "plink"]
    return min(cost(program, *arguments, *options) for _ in range(repeats))


def step(workflow, target, *rules, repeats=2):
    """The target's time with `rules` rerun, less that of a run with nothing to do."""
    workflow.run(target)
    idle = min(cost(*workflow.command(target)) for _ in range(2))
    busy = min(cost(*workflow.command(target, "--forcerun", *rules)) for _ in range(repeats))
    return Cost(busy.seconds - idle.seconds, busy.megabytes)


def versus(ours, peer, name):
    yield "snplearn, s", ours.seconds
    yield "snplearn, MB", round(ours.megabytes)
    yield f"{name}, s", peer
    yield "times as fast", peer / ours.seconds
