"""A place for compiled kernels, wherever snplearn is installed."""

import atexit
import os
import shutil
import tempfile
from contextlib import suppress
from pathlib import Path


def ensure_cache_folder() -> None:
    """numba and Snakemake stop if they can keep no cache, as in a read-only container with no home."""
    usual = Path(os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache"))
    with suppress(OSError):
        usual.mkdir(parents=True, exist_ok=True)
    if not os.access(usual, os.W_OK):
        os.environ["XDG_CACHE_HOME"] = folder = tempfile.mkdtemp(prefix="snplearn")
        atexit.register(shutil.rmtree, folder, ignore_errors=True)
