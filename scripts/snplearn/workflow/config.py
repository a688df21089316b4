"""Check a config against config/schema.yaml, and fill in the defaults that stand there."""

import math
import re
from copy import deepcopy
from difflib import get_close_matches
from functools import cache
from typing import Any

from jsonschema import Draft202012Validator
from jsonschema.exceptions import best_match

from snplearn.errors import InputError
from snplearn.methods.registry import DEFAULT_RANKER, METHODS, MODELS, RANKERS, SCORES, STUDIES
from snplearn.workflow.paths import PRESETS, ROOT
from snplearn.workflow.yaml_files import read_yaml

Config = dict[str, Any]


_NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?")


@cache
def schema() -> Config:
    """The schema, with the methods of the registry worked in."""
    whole: Config = read_yaml(ROOT / "config" / "schema.yaml")
    keys, shared = whole["properties"], whole["$defs"]
    keys["models"]["items"]["enum"] = MODELS
    keys["scores"]["items"]["enum"] = [*SCORES, "interactions"]
    keys["studies"]["items"]["enum"] = list(STUDIES)
    keys["preset"]["enum"] = sorted(path.stem for path in PRESETS.glob("*.yaml"))
    for name, method in METHODS.items():
        section = {"select": shared["select"], "top": shared["top"]} if method.fits else {}
        keys.setdefault(name, {"type": "object", "default": {}, "properties": section})
    for name in (*METHODS, *STUDIES):
        if select := keys[name]["properties"].get("select"):
            select["enum"] = RANKERS
            select.setdefault("default", DEFAULT_RANKER)
    return whole


def settle(given: Config) -> Config:
    """A complete, valid config with its keys in one order, or an error that names the key."""
    config: Config = _filled(_over_preset(given), schema(), "")
    if error := best_match(Draft202012Validator(schema()).iter_errors(config)):
        place = ".".join(map(str, error.absolute_path))
        message = re.sub(
            r"'(\w+)' is a required property", r"`\1` is required. Fill it in", error.message
        )
        raise InputError(f"Config{': ' * bool(place)}{place}: {message}.")
    if all(METHODS[name].stacks for name in config["models"]):
        raise InputError("Config: models: an ensemble needs other models to stack. List some.")
    splits = config["splits"]
    if "column" in splits and (splits["by"] == "cohort" or "test_size" in splits):
        raise InputError(
            "Config: splits.column fixes the test people. Remove `by` and `test_size`."
        )
    for name, snp_set in config["snp_sets"].items():
        first, last = snp_set.get("ranks", (1, 1))
        if first > last:
            raise InputError(f"Config: snp_sets.{name}.ranks must run upward, as in [51, 100].")
    return config


def _over_preset(given: Config) -> Config:
    """Sections merge key by key. The user's `snp_sets` replace the preset's, so that one can go."""
    if not isinstance(given, dict):
        raise InputError("Config: it must be YAML of the form `key: value`.")
    preset = str(given.get("preset")).lower()
    if preset not in schema()["properties"]["preset"]["enum"]:
        return given
    merged: Config = read_yaml(PRESETS / f"{preset}.yaml")
    for key, value in given.items():
        joins = isinstance(value, dict) and isinstance(merged.get(key), dict) and key != "snp_sets"
        merged[key] = merged[key] | value if joins else merged.get(key) if value is None else value
    return merged


def _filled(value: Any, rules: Config, place: str) -> Any:
    """Give a value the type that was meant, where YAML made it another."""
    kinds = rules.get("type", [])
    kinds = [kinds] if isinstance(kinds, str) else kinds
    if isinstance(value, str) and "file" in rules.get("properties", {}):
        value = {"file": value}
    if "object" in kinds and isinstance(value, dict | None):
        return _filled_section(value or {}, rules, place)
    if "array" in kinds:
        if isinstance(value, str) and rules["items"].get("type") == "integer":
            value = re.split(r"\s*[-,]\s*", value)
        items = value if isinstance(value, list) else [value]
        return [_filled(item, rules["items"], place) for item in items]
    if "string" in kinds and isinstance(value, bool):
        raise InputError(
            f"Config: {place}: YAML reads yes, no, on, off, true and false as switches. "
            'Put the value in quotes, as in "yes".'
        )
    if "string" in kinds and isinstance(value, int | float):
        return str(value)
    if isinstance(value, str) and "string" not in kinds and _NUMBER.fullmatch(value):
        value = float(value)
    if isinstance(value, float) and not math.isfinite(value):
        raise InputError(f"Config: {place}: {value} is not a number that can be used.")
    if isinstance(value, str):  # a choice may be typed in any letter case
        choices = {str(choice).casefold(): choice for choice in rules.get("enum", [])}
        return choices.get(value.casefold(), value)
    if "integer" in kinds and isinstance(value, float) and value.is_integer():
        return int(value)
    return value


def _filled_section(given: Config, rules: Config, place: str) -> Config:
    prefix = f"{place}." if place else ""
    if "properties" not in rules:
        each = rules["additionalProperties"]
        return {str(key): _filled(value, each, f"{prefix}{key}") for key, value in given.items()}
    known = rules["properties"]
    for key in given.keys() - known.keys():
        close = get_close_matches(str(key).lower(), known, 1)
        hint = f"Did you mean {prefix}{close[0]}?" if close else f"Known here: {', '.join(known)}."
        raise InputError(f"Config: {prefix}{key} is not a setting. {hint}")
    section = {}
    for key, each in known.items():
        if given.get(key) is not None or (key in given and key in ("max_kinship", "grace")):
            section[key] = _filled(given[key], each, prefix + key)
        elif "default" in each:
            section[key] = _filled(deepcopy(each["default"]), each, prefix + key)
    return section
