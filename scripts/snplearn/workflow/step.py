"""The start of every step script."""

import atexit
import gc
import logging
import resource
import sys
import time
from types import SimpleNamespace, TracebackType
from typing import Any

from snplearn.core.errors import CAUTION, ERROR, TOOK, InputError
from snplearn.workflow.locks import show_job_is_alive
from snplearn.workflow.stand_ins import real

log = logging.getLogger("snplearn")

# Scripts import this before the rest of the library, whose imports leave no garbage to collect.
gc.disable()


def start_step(snakemake: Any) -> SimpleNamespace:
    """Return the rule's inputs by name, and send messages and errors to the terminal and the log.

    A user's mistake gets no traceback.
    """
    show_job_is_alive()
    terminal = logging.StreamHandler(sys.stderr)
    terminal.setLevel(logging.INFO)
    log.setLevel(logging.DEBUG)
    log.propagate = False
    log.addHandler(file := logging.FileHandler(snakemake.log[0], "w", encoding="utf-8"))
    file.setFormatter(_Marking())
    terminal.setFormatter(_Marking())
    log.addHandler(terminal)
    sys.excepthook = _report
    # Spare the collector from walking the imported libraries, now and at exit: a third of a second.
    gc.freeze()
    gc.enable()
    atexit.register(gc.freeze)
    atexit.register(_log_cost, time.monotonic())
    return SimpleNamespace(**{name: real(paths) for name, paths in snakemake.input.items()})


class _Marking(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return CAUTION * (record.levelno == logging.WARNING) + super().format(record)


def _log_cost(start: float) -> None:
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    megabytes = peak >> (20 if sys.platform == "darwin" else 10)
    log.debug(f"{TOOK}{time.monotonic() - start:.1f} s and {megabytes} MB.")


def _report(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
    if isinstance(error, InputError | OSError):
        log.error(f"\n{ERROR}{error}\n")
    else:
        log.error("snplearn failed unexpectedly.", exc_info=(kind, error, trace))
