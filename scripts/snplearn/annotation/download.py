"""Fetch a public annotation file. Nothing about the study is sent."""

import shutil
from pathlib import Path
from urllib.request import urlopen

from snplearn.core.errors import InputError

TIMEOUT_SECONDS = 60


def download(url: str, path: Path) -> None:
    """The file appears only once it is whole."""
    partial = path.with_name(f".{path.name}.part")
    try:
        with urlopen(url, timeout=TIMEOUT_SECONDS) as response, open(partial, "wb") as file:
            shutil.copyfileobj(response, file)
            if (
                promised := int(response.headers.get("Content-Length", file.tell()))
            ) != file.tell():
                raise OSError(f"it stopped at byte {file.tell():,} of {promised:,}")
    except OSError as error:
        partial.unlink(missing_ok=True)
        raise InputError(
            f"{url} could not be downloaded: {error}. "
            "Try again, or fetch it yourself and name the file under `annotation`."
        ) from error
    partial.replace(path)
