"""A hash of the library code that a step uses, so that only its edits rerun the step."""

import re
from functools import cache
from hashlib import sha256
from pathlib import Path

from snplearn.core.paths import PACKAGE, RESOURCES, ROOT

# Logging and locking change no result.
_PLUMBING = PACKAGE / "workflow" / "step.py"
_PRESENTATION = ("__init__.py", "figure.py")
# Every start of Snakemake reads the whole library, which is several times as quick as parsing it.
_IMPORT = re.compile(r"(?m)^ *(?:from (snplearn\S*) import (\([^)]*|.*)|import (snplearn\S*))")
_FOR_TYPES = re.compile(r"(?m)^if TYPE_CHECKING:.*\n(?:(?:    .*)?\n)*")
_RESOURCE = re.compile(r'RESOURCES / "([\w./]+)"')


@cache
def code_of(script: str, *others: Path) -> str:
    """Hash scripts/`script`.py and the `others`, with all that they import and the resources they name."""
    todo, seen = [ROOT / "scripts" / f"{script}.py", *others], {_PLUMBING}
    while todo:
        if (path := todo.pop()) not in seen:
            seen.add(path)
            todo += _read(path)[1]
    return sha256(
        "".join(sorted(_read(path)[0] for path in seen - {_PLUMBING})).encode()
    ).hexdigest()[:16]


def method_code(name: str) -> list[Path]:
    """The files of a method that decide its results. Its cost, wording and figure do not."""
    return _computing(PACKAGE / "methods" / name)


def imports_of(script: str) -> list[str]:
    """The library's modules that scripts/`script`.py names."""
    return list(map(_module, _read(ROOT / "scripts" / f"{script}.py")[1]))


def method_modules(name: str) -> list[str]:
    return list(map(_module, method_code(name)))


def _module(path: Path) -> str:
    return ".".join(path.relative_to(PACKAGE.parent).with_suffix("").parts)


def analysis_code(name: str) -> list[Path]:
    return _computing(PACKAGE / "side_analyses" / name)


def _computing(folder: Path) -> list[Path]:
    return sorted(path for path in folder.glob("*.py") if path.name not in _PRESENTATION)


def presentation_code() -> list[Path]:
    """Every method's and side analysis's wording and figure."""
    return sorted(
        path
        for package in ("methods", "side_analyses")
        for name in _PRESENTATION
        for path in PACKAGE.glob(f"{package}/*/{name}")
    )


@cache
def _read(path: Path) -> tuple[str, list[Path]]:
    """A file's own hash, and the library's files that it imports."""
    source = path.read_text(encoding="utf-8")
    digest = sha256(source.encode())
    for name in _RESOURCE.findall(source):
        for resource in sorted(RESOURCES.glob(f"{name}/*")) or [RESOURCES / name]:
            digest.update(resource.read_bytes())
    modules = [
        each
        for module, names, whole in _IMPORT.findall(_FOR_TYPES.sub("", source))
        for each in (whole or module, *(f"{module}.{name}" for name in re.findall(r"\w+", names)))
    ]
    return digest.hexdigest(), [_library()[name] for name in modules if name in _library()]


@cache
def _library() -> dict[str, Path]:
    return {_module(path): path for path in PACKAGE.rglob("*.py")}
