"""Local jobs are forked from one process that has imported their libraries, which takes most of a short job.

Until that process is ready, and in any environment of their own, jobs start as Snakemake starts them.
"""

import atexit
import multiprocessing
import os
import signal
import sys
from contextlib import suppress
from itertools import chain
from multiprocessing import connection, forkserver
from pathlib import Path
from subprocess import CalledProcessError
from threading import Event, Lock, Thread
from typing import Any

from snakemake.script import PythonScript

from snplearn.workflow.code import imports_of, method_modules
from snplearn.workflow.task import Task

FEWEST_JOBS = 6

_ready = Event()
# Starting a process polls the others, and two threads must not read one exit code.
_polling = Lock()
_start_afresh = PythonScript.execute_script


def fork_jobs(jobs: list[Any]) -> None:
    # macOS's own libraries do not survive a fork. Another program that calls Snakemake would be run again.
    is_safe = sys.platform == "linux" and "snakemake" in Path(sys.argv[0]).parts[-2:]
    if not is_safe or len(jobs) < FEWEST_JOBS:
        return
    forkserver.set_forkserver_preload(
        ["snplearn.workflow.forked", "__main__", __name__, *_modules(jobs)]
    )
    try:
        forkserver.ensure_running()
    except OSError:  # it needs a temporary folder for its socket
        return
    Thread(target=_await_server, daemon=True).start()
    atexit.register(_stop_server)
    PythonScript.execute_script = _execute


def _modules(jobs: list[Any]) -> list[str]:
    scripts = {Path(job.rule.script).stem for job in jobs if job.rule.script}
    tasks = (job.params.get("task") for job in jobs)
    methods = {task.method.method for task in tasks if isinstance(task, Task)}
    return [
        *chain(*map(imports_of, sorted(scripts))),
        *chain(*map(method_modules, sorted(methods))),
    ]


def _await_server() -> None:
    with suppress(OSError, EOFError):
        _fork(int)
        _ready.set()


def _stop_server() -> None:
    """Waiting for it counts its jobs' time and memory as this process's."""
    if server := forkserver._forkserver._forkserver_pid:  # type: ignore[attr-defined]
        with suppress(OSError):
            os.kill(server, signal.SIGKILL)
            os.waitpid(server, 0)


def _execute(script: PythonScript, path: str, edit: bool = False) -> None:
    if not _ready.is_set() or script.conda_env or script.container_img or script.env_modules:
        _start_afresh(script, path, edit)
    elif status := _fork(_run, path, script.threads, script.resources.get("tmpdir")):
        raise CalledProcessError(status, path)


def _fork(target: Any, *arguments: object) -> int | None:
    process = multiprocessing.get_context("forkserver").Process(target=target, args=arguments)
    with _polling:
        process.start()
    connection.wait([process.sentinel])
    with _polling:
        process.join()
    return process.exitcode


def _run(path: str, threads: int, scratch: str | None) -> None:
    from snplearn.workflow.forked import run_script

    run_script(path, threads, scratch)
