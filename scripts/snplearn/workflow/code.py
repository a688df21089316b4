"""A fingerprint of the library code that a step uses, so that only its edits rerun the step."""

import re
from functools import cache
from hashlib import sha256
from pathlib import Path

from snplearn.methods.registry import module_name
from snplearn.workflow.paths import PACKAGE, RESOURCES, ROOT

_IMPORT = re.compile(r"^\s*from (snplearn[\w.]*) import (\([^)]*\)|.*)", re.MULTILINE)
_RESOURCE = re.compile(r'RESOURCES / "([^"]+)"')


@cache
def code_of(script: str, *methods: str) -> str:
    """Hash what scripts/`script`.py and the `methods` import, directly or not, with its resources."""
    todo = [ROOT / "scripts" / f"{script}.py", *(_path(module_name(name)) for name in methods)]
    seen: set[Path] = set()
    while todo:
        if (path := todo.pop()) not in seen:
            seen.add(path)
            todo += _read(path)[1]
    return sha256("".join(sorted(_read(path)[0] for path in seen)).encode()).hexdigest()[:16]


@cache
def _read(path: Path) -> tuple[str, list[Path]]:
    source = path.read_text(encoding="utf-8")
    modules = [
        name
        for package, names in _IMPORT.findall(source)
        for name in (package, *(f"{package}.{word}" for word in re.findall(r"\w+", names)))
    ]
    digest = sha256(source.encode())
    for name in _RESOURCE.findall(source):
        for resource in sorted(RESOURCES.glob(f"{name}/*")) or [RESOURCES / name]:
            digest.update(resource.read_bytes())
    return digest.hexdigest(), [p for p in map(_path, modules) if p.is_file()]


def _path(module: str) -> Path:
    return PACKAGE.parent / f"{module.replace('.', '/')}.py"
