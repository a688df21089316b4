"""Where the workflow's own files lie."""

from pathlib import Path

PACKAGE = Path(__file__).resolve().parents[1]
# A wheel carries the workflow inside the package; a checkout has it two folders up.
ROOT = PACKAGE / "bundled" if (PACKAGE / "bundled").is_dir() else PACKAGE.parents[1]
RESOURCES = ROOT / "resources"
