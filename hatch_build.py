"""Put the workflow inside the wheel's package. An editable install uses it where it lies."""

from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

WORKFLOW = ["Snakefile", "config", "envs", "profiles", "resources", "rules", "scripts/*.py"]


class Bundle(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if version != "editable":
            for path in (path for pattern in WORKFLOW for path in Path(self.root).glob(pattern)):
                build_data["force_include"][str(path)] = (
                    f"snplearn/bundled/{path.relative_to(self.root)}"
                )
