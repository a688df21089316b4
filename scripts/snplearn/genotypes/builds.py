"""Facts about the human genome builds."""

from typing import Any

import yaml

from snplearn.core.paths import RESOURCES

KNOWN_BUILDS: dict[str, dict[str, Any]] = yaml.safe_load((RESOURCES / "builds.yaml").read_text())
BUILDS = {name: KNOWN_BUILDS[name] for name in ("GRCh37", "GRCh38")}  # that a study can be in
_OTHER_NAMES = {"hg19": "GRCh37", "hg38": "GRCh38", "ncbi36": "hg18", "grch36": "hg18"}


def build_of_contigs(lengths: dict[str, int]) -> str | None:
    """The known build that has any of these chromosome lengths."""
    for build, facts in KNOWN_BUILDS.items():
        if any(lengths.get(str(chrom)) == length for chrom, length in facts["lengths"].items()):
            return build
    return None


def build_named(name: str) -> str | None:
    return ({each.lower(): each for each in KNOWN_BUILDS} | _OTHER_NAMES).get(name.strip().lower())


def how_to_agree(found: str, build: str) -> str:
    """Advice for a study whose genotypes are in the build `found`."""
    return (
        f"Set `build: {found if found in BUILDS else 'other'}` in the config, or name a chain file from "
        f"{found} to {build} as `annotation.chain`."
    )
