"""Write config/schema.yaml and docs/config.md from the settings' types."""

import json
from collections.abc import Iterator
from typing import Any

import yaml

from snplearn.core.paths import ROOT
from snplearn.methods.registry import MODELS, RANKERS
from snplearn.side_analyses.registry import SIDE_ANALYSES
from snplearn.workflow.config import PRESET_NAMES, SCORES, WholeConfig

HEAD = """# Config

Every setting. Relative paths start at the working directory. A setting that takes a list also takes
one value. [config/config.yaml](../config/config.yaml) is a starting point, and
[config/schema.yaml](../config/schema.yaml) has the same facts as a JSON schema, for editors.

| Setting | Default | Meaning |
| --- | --- | --- |
"""
Schema = dict[str, Any]


def schema() -> Schema:
    """A JSON schema with no references in it, and with the registered names as choices."""
    whole = WholeConfig.model_json_schema()
    whole = _plain(whole, whole.pop("$defs"))
    keys = whole["properties"]
    keys["preset"]["enum"] = PRESET_NAMES
    for key, names in {"models": MODELS, "scores": SCORES, "studies": SIDE_ANALYSES}.items():
        keys[key]["items"]["enum"] = list(names)
    for section in keys.values():
        if select := section.get("properties", {}).get("select"):
            select["enum"] = list(RANKERS)
    return whole


def _plain(rules: Schema, definitions: Schema) -> Schema:
    """Strip a schema of references, titles, and the null that stands for unset."""
    rules = {key: value for key, value in rules.items() if key != "title"}
    if "default" in rules and rules["default"] is None:
        del rules["default"]
        rules |= rules.pop("anyOf")[0]
    if "$ref" in rules:
        section = definitions[rules.pop("$ref").rpartition("/")[2]]
        rules = {
            key: value for key, value in section.items() if key not in ("title", "description")
        } | rules
    for key in rules.keys() & {"properties", "patternProperties"}:
        rules[key] = {name: _plain(each, definitions) for name, each in rules[key].items()}
    return rules


def schema_text() -> str:
    return "# `make format` writes this from the settings' types.\n" + yaml.safe_dump(
        json.loads(json.dumps(schema())),
        sort_keys=False,
        allow_unicode=True,
        default_flow_style=None,
        width=100,
    )


def reference() -> str:
    return HEAD + "".join(_rows(schema(), ""))


def _rows(section: Schema, prefix: str) -> Iterator[str]:
    for key, rules in section.get("properties", {}).items():
        if "description" in rules:
            default = "required" if key in section.get("required", []) else ""
            if rules.get("default", []) != []:
                default = f"`{json.dumps(rules['default']).replace(chr(34), '')}`"
            choices = rules.get("enum") or rules.get("items", {}).get("enum") or []
            keys = [
                name
                for name, each in rules.get("properties", {}).items()
                if "description" not in each
            ]
            lists = [
                f" {word}: {', '.join(f'`{name}`' for name in names)}."
                for word, names in (("Choices", choices), ("Keys", keys))
                if names
            ]
            yield f"| `{prefix}{key}` | {default} | {rules['description']}{''.join(lists)} |\n"
        yield from _rows(rules, f"{prefix}{key}.")
        for each in rules.get("patternProperties", {}).values():
            yield from _rows(each, f"{prefix}{key}.NAME.")


if __name__ == "__main__":
    (ROOT / "config/schema.yaml").write_text(schema_text(), encoding="utf-8")
    (ROOT / "docs/config.md").write_text(reference(), encoding="utf-8")
