"""Facts about the human genome builds."""

from typing import Any

import yaml

from snplearn.core.paths import RESOURCES

BUILDS: dict[str, dict[str, Any]] = yaml.safe_load((RESOURCES / "builds.yaml").read_text())


def build_of_contigs(lengths: dict[str, int]) -> str | None:
    """The known build that has any of these chromosome lengths."""
    for build, facts in BUILDS.items():
        if any(lengths.get(str(chrom)) == length for chrom, length in facts["lengths"].items()):
            return build
    return None
