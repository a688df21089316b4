"""A hash of the library code that a step uses, so that only its edits rerun the step."""

import ast
from collections.abc import Iterator
from functools import cache
from hashlib import sha256
from pathlib import Path

from snplearn.core.paths import PACKAGE, RESOURCES, ROOT

# Logging and locking change no result.
_PLUMBING = PACKAGE / "workflow" / "step.py"
_PRESENTATION = ("__init__.py", "figure.py")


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
    source = path.read_bytes()
    tree, digest = ast.parse(source), sha256(source)
    if b"RESOURCES" in source:
        for name in _resources(tree):
            for resource in sorted(RESOURCES.glob(f"{name}/*")) or [RESOURCES / name]:
                digest.update(resource.read_bytes())
    modules = (name for name in _imports(tree) if name.startswith("snplearn."))
    paths = (PACKAGE.parent / f"{name.replace('.', '/')}.py" for name in modules)
    return digest.hexdigest(), list(filter(Path.is_file, paths))


def _imports(node: ast.AST) -> Iterator[str]:
    """The modules that a statement may import when it runs."""
    match node:
        case ast.Import(names):
            yield from (each.name for each in names)
        case ast.ImportFrom(str(module), names):
            yield from (module, *(f"{module}.{each.name}" for each in names))
        case ast.If(ast.Name("TYPE_CHECKING")) | ast.expr():
            pass
        case _:
            for child in ast.iter_child_nodes(node):
                yield from _imports(child)


def _resources(tree: ast.AST) -> Iterator[str]:
    for node in ast.walk(tree):
        match node:
            case ast.BinOp(ast.Name("RESOURCES"), ast.Div(), ast.Constant(str(name))):
                yield name
