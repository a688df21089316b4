"""The first import of the process that jobs are forked from, and the start of each such job."""

import gc
import os
import runpy
import signal
import sys

signal.signal(signal.SIGINT, signal.SIG_DFL)  # Ctrl-C then ends the imports with no traceback
gc.disable()

import pyarrow as pa  # noqa: E402
from threadpoolctl import threadpool_limits  # noqa: E402

from snplearn.stats.byte_products import lanes  # noqa: E402

lanes(1)  # numba sets itself up at its first kernel


def run_script(path: str, threads: int, scratch: str | None) -> None:
    """With the threads and the temporary folder that Snakemake would give it."""
    os.environ |= {"OMP_NUM_THREADS": str(threads), "OPENBLAS_NUM_THREADS": str(threads)}
    os.environ |= {"TMPDIR": scratch} if scratch else {}
    threadpool_limits(threads, "blas")
    pa.set_cpu_count(threads)
    try:
        runpy.run_path(path, run_name="__main__")
    except Exception as error:
        sys.excepthook(type(error), error, error.__traceback__)
        sys.exit(1)
