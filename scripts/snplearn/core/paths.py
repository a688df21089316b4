"""Where the workflow's own files lie, and how a user's paths are read."""

import os
from pathlib import Path

PACKAGE = Path(__file__).resolve().parents[1]
# Inside an installed package, or around it in a checkout.
ROOT = PACKAGE / "bundled" if (PACKAGE / "bundled").is_dir() else PACKAGE.parents[1]
RESOURCES = ROOT / "resources"
PRESETS = ROOT / "config" / "presets"

RESULTS, WORK, BY_TRAIT = "results", "results/work", "by_trait"


def as_path(typed: str) -> Path:
    """With ~ expanded, and the backslashes of Windows turned unless a file has that very name."""
    return portable(
        Path(typed if os.path.lexists(typed) else os.path.expanduser(typed.replace("\\", "/")))
    )


def portable(path: Path, study: Path = Path()) -> Path:
    """Relative to the study's folder if it lies within, so that the study can be moved or copied."""
    whole = path.parent.resolve() / path.name
    for inner in (Path(os.path.abspath(path)) if ".." not in path.parts else whole, whole):
        if inner.is_relative_to(study.resolve()):
            return inner.relative_to(study.resolve())
    return path if study == Path() else path.absolute()
