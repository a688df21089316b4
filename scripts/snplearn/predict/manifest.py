"""The list of a models folder's files, with their checksums."""

import json
from pathlib import Path

from snplearn.core.checksums import checksum
from snplearn.core.errors import InputError

MANIFEST = "manifest.json"
_ADVICE = "Copy results/models again, whole, or name one model's folder within it."


def write_manifest(folder: Path) -> None:
    paths = sorted(path for path in folder.rglob("*.*") if path.is_file() and path.name != MANIFEST)
    sums = {path.relative_to(folder).as_posix(): checksum(path) for path in paths}
    (folder / MANIFEST).write_text(json.dumps(sums, indent=1), encoding="utf-8")


def verified_files(folder: Path, above: list[Path]) -> set[Path]:
    """Check and return the listed files that scoring reads: those in `folder`, or in a folder `above`."""
    inner = [path for depth in (1, 2) for path in folder.resolve().glob("*/" * depth + MANIFEST)]
    listed: set[tuple[Path, str]] = set()
    for manifest in filter(Path.is_file, [*(place / MANIFEST for place in above), *inner]):
        listed |= {
            (path, expected)
            for path, expected in _entries(manifest, required=manifest.is_relative_to(above[0]))
            if path.suffix == ".safetensors"
            and (path.is_relative_to(above[0]) or path.parent in above)
        }
    for path, expected in sorted(listed):
        if not path.is_file():
            raise InputError(f"{path} is missing from the saved models. {_ADVICE}")
        if checksum(path) != expected:
            raise InputError(
                f"{path} is damaged, or is another run's: its checksum differs. {_ADVICE}"
            )
    return {path.resolve() for path, _ in listed}


def _entries(manifest: Path, required: bool) -> list[tuple[Path, str]]:
    """A file of this name in a folder further up may be anyone's."""
    try:
        return [
            (manifest.parent / name, str(each))
            for name, each in json.loads(manifest.read_bytes()).items()
        ]
    except (ValueError, AttributeError) as error:
        if required:
            raise InputError(f"{manifest} is damaged. {_ADVICE}") from error
        return []
