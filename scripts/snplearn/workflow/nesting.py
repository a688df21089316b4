"""Nested groups of files, as a rule's flat, named inputs. Paths in params would miss a module's prefix."""

from collections.abc import Mapping
from typing import Any


def flattened(name: str, group: Mapping[str, Any]) -> dict[str, Any]:
    flat: dict[str, Any] = {}
    for key, value in group.items():
        path = f"{name}/{key}"
        flat |= flattened(path, value) if isinstance(value, Mapping) else {path: value}
    return flat


def nested(name: str, files: Mapping[str, Any]) -> dict[str, Any]:
    """The group that `flattened` was given."""
    whole: dict[str, Any] = {name: {}}
    for path, value in files.items():
        *groups, key = path.split("/")
        holder = whole
        for group in groups:
            holder = holder.setdefault(group, {})
        holder[key] = value
    found: dict[str, Any] = whole[name]
    return found
