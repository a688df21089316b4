"""Small files that stand in for the user's files as the inputs of rules.

Snakemake knows a file by its path and time, so it misses an older file put in a newer one's place,
and it takes braces in a path for wildcards. A stand-in is named for its file's content, and holds
the path. Being made anew when .snakemake is lost, it also redoes what nothing is known about.
"""

import os
import re
from hashlib import sha256
from pathlib import Path
from typing import Any

from snplearn.core.checksums import READ_WHOLE, checksum
from snplearn.genotypes.files import companions

FOLDER = Path(".snakemake/snplearn/inputs")


def files_of(path: Path) -> list[Path]:
    """A file with its companions, or the files in a folder."""
    return (
        sorted(filter(Path.is_file, path.rglob("*")))
        if path.is_dir()
        else [path, *companions(path)]
    )


def stand_in(path: Path) -> Path:
    """Call this before Snakemake builds its graph, as it lists each folder only once."""
    digest = sha256(os.fsencode(repr([str(path), *map(_identity, files_of(path))]))).hexdigest()[
        :12
    ]
    file = FOLDER / f"{re.sub(r'[^A-Za-z0-9_.-]', '_', path.name)[-60:]}.{digest}"
    if not file.exists():
        FOLDER.mkdir(parents=True, exist_ok=True)
        (aside := FOLDER / str(os.getpid())).write_bytes(os.fsencode(path))
        aside.replace(file)
    return file


def _identity(path: Path) -> tuple[str, int]:
    """A large file is only sampled, so its time counts too."""
    status = path.stat()
    return checksum(path, quick=True), int(status.st_mtime) * (status.st_size > READ_WHOLE)


def real(paths: Any) -> Any:
    """A rule's input, or list of inputs, with the user's own path in place of any stand-in."""
    if not isinstance(paths, str):
        return list(map(real, paths))
    return (
        os.fsdecode(Path(paths).read_bytes())
        if Path(paths).parent.match(str(FOLDER))
        else str(paths)
    )
