"""Print docs/config.md from the schema."""

import json
from collections.abc import Iterator

from snplearn.workflow.config import Config, schema

HEAD = """# Config

Every setting, as `config/schema.yaml` defines it. Relative paths start at the working directory.
A setting that takes a list also takes one value. [config/config.yaml](../config/config.yaml) is a
starting point.

| Setting | Default | Meaning |
| --- | --- | --- |
"""


def reference() -> str:
    return HEAD + "".join(_rows(schema(), ""))


def _rows(section: Config, prefix: str) -> Iterator[str]:
    for key, rules in section["properties"].items():
        if "description" in rules:
            default = "required" if key in section.get("required", []) else ""
            if "default" in rules:
                default = f"`{json.dumps(rules['default']).replace(chr(34), '')}`"
            choices = rules.get("enum") or rules.get("items", {}).get("enum")
            listed = (
                f" Choices: {', '.join(f'`{choice}`' for choice in choices)}." if choices else ""
            )
            if inner := [
                name
                for name, each in rules.get("properties", {}).items()
                if "description" not in each
            ]:
                listed = f" Keys: {', '.join(f'`{name}`' for name in inner)}."
            yield f"| `{prefix}{key}` | {default} | {rules['description']}{listed} |\n"
        if "properties" in rules:
            yield from _rows(rules, f"{prefix}{key}.")
        elif "additionalProperties" in rules:
            yield from _rows(rules["additionalProperties"], f"{prefix}{key}.NAME.")


if __name__ == "__main__":
    print(reference(), end="")
