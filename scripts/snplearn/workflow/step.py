"""The start of every step script."""

import atexit
import gc
import logging
import sys
from types import TracebackType

from snplearn.errors import InputError

log = logging.getLogger("snplearn")


def start_step(log_file: str) -> None:
    """Send messages and errors to the terminal and the log. A user's mistake gets no traceback."""
    log.setLevel(logging.INFO)
    log.propagate = False
    log.addHandler(logging.FileHandler(log_file, "w", encoding="utf-8"))
    log.addHandler(logging.StreamHandler(sys.stderr))
    sys.excepthook = _report
    # Spare the collector from walking the imported libraries, now and at exit: a third of a second.
    gc.freeze()
    atexit.register(gc.freeze)


def _report(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
    if isinstance(error, InputError | OSError):
        log.error(f"\nError: {error}\n")
    else:
        log.error("snplearn failed unexpectedly.", exc_info=(kind, error, trace))
