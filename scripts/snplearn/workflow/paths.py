"""Where the workflow's own files lie."""

from pathlib import Path

PACKAGE = Path(__file__).resolve().parents[1]
ROOT = PACKAGE.parents[1]
RESOURCES = ROOT / "resources"
