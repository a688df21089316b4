"""Fetch a public annotation file. Nothing about the study is sent."""

import ftplib
from pathlib import Path

import pooch

from snplearn import __version__
from snplearn.core.errors import InputError

TIMEOUT_SECONDS = 60
RETRIES = 3


def download(url: str, path: Path) -> None:
    """The file appears only once it is whole."""
    pooch.get_logger().setLevel("WARNING")
    source = pooch.create(
        path.parent, "", registry={path.name: None}, urls={path.name: url}, retry_if_failed=RETRIES
    )
    # The Gene Ontology's servers refuse some libraries' default agents.
    http = pooch.HTTPDownloader(
        timeout=TIMEOUT_SECONDS, headers={"User-Agent": f"snplearn/{__version__}"}
    )
    try:
        source.fetch(path.name, downloader=http if url.startswith("http") else None)
    except (OSError, EOFError, ftplib.Error) as error:
        raise InputError(
            f"{url} could not be downloaded: {error}. "
            "Try again, or fetch it yourself and name the file under `annotation`."
        ) from error
