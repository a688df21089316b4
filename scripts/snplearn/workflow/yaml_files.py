"""Reading YAML, and refusing what it would silently read as something else."""

import re
from contextlib import suppress
from pathlib import Path
from typing import Any

import yaml

from snplearn.core.errors import InputError

_Loader: Any = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
_OCTAL_OR_BASE_60 = re.compile(r"[-+]?(0[0-9_]*[1-7][0-9_]+|[0-9_]+:[0-9:._]+)")
MAX_BYTES = 1 << 20


class _Careful(_Loader):
    def construct_object(self, node: Any, deep: bool = False) -> Any:
        if node.tag.endswith((":int", ":float")) and _OCTAL_OR_BASE_60.fullmatch(node.value):
            raise _Misread(
                node,
                f"YAML reads {node.value} as another number. Put it in quotes, or drop its leading zeros.",
            )
        # A column may be called 21022_0_0 or 1.10. Settings that want a number read it from the text.
        is_number = node.tag.endswith((":int", ":float"))
        if node.tag.endswith(":timestamp") or (
            is_number and str(super().construct_object(node)) != node.value
        ):
            return node.value
        if isinstance(node, yaml.MappingNode) and not any(
            key.value == "<<" for key, _ in node.value
        ):
            seen = set()
            for key, _ in node.value:
                if str(key.value) in seen:
                    raise _Misread(
                        key,
                        f"`{key.value}` is set twice, and only the second would count. Join them.",
                    )
                seen.add(str(key.value))
        return super().construct_object(node, deep)


class _Misread(Exception):
    def __init__(self, node: Any, problem: str) -> None:
        super().__init__(f"line {node.start_mark.line + 1}: {problem}")


def read_yaml(path: Path) -> Any:
    if path.stat().st_size > MAX_BYTES:
        raise InputError(f"{path} is over the limit of 1 MiB for a config. Is it one?")
    try:
        return yaml.load(path.read_bytes(), _Careful)
    except _Misread as error:
        raise InputError(f"{path}, {error}") from error
    except yaml.YAMLError as error:
        problem = re.sub(r' in "<[^"]*>",', " at", " ".join(str(error).split()))
        raise InputError(
            f"{path} is not valid YAML: {problem}. Save it as UTF-8, indent with spaces and not tabs, "
            "and put a value that holds *, : or \\ in 'single quotes'."
        ) from error


def as_written(given: Any, written: Any) -> Any:
    """Snakemake's config, with numbers spelt as they are in one of the files that it was read from."""
    if isinstance(given, dict) and isinstance(written, dict):
        keys = {key: next((each for each in written if _spells(each, key)), key) for key in given}
        return {
            keys[key]: as_written(value, written.get(keys[key])) for key, value in given.items()
        }
    if isinstance(given, list) and isinstance(written, list) and len(given) == len(written):
        return list(map(as_written, given, written, strict=True))
    return written if _spells(written, given) else given


def _spells(text: object, number: object) -> bool:
    with suppress(ValueError):
        return (
            isinstance(text, str)
            and type(number) in (int, float)
            and float(text.replace("_", "")) == number
        )
    return False
