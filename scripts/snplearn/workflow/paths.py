"""Where the workflow's own files lie: inside an installed package, or around it in a checkout."""

from pathlib import Path

PACKAGE = Path(__file__).resolve().parents[1]
ROOT = PACKAGE / "bundled" if (PACKAGE / "bundled").is_dir() else PACKAGE.parents[1]
RESOURCES = ROOT / "resources"
PRESETS = ROOT / "config" / "presets"
