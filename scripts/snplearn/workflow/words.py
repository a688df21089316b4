"""The items that a SNP set's `include` and `exclude` may list."""

import re

KEYWORDS = ["apoe", "known_loci", "imputed"]
REGION = re.compile(r"(?P<chrom>[^:/\s]+):(?P<start>\d[\d,]*)-(?P<end>\d[\d,]*)")


def is_file(item: str) -> bool:
    return item not in KEYWORDS and not REGION.fullmatch(item)
