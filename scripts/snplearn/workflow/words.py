"""The items that a SNP set's `include` and `exclude` may list."""

import re
from typing import Any

# Each with the column of the study's variants that it stands for.
KEYWORDS = {
    "apoe": "apoe_region",
    "apoe_variants": "marker",
    "known_loci": "known_locus",
    "imputed": "imputed",
    "new_samples": "in_new_samples",
}
REGION = re.compile(r"[^:/\s]+:\d[\d,]*-\d[\d,]*")


def listed_items(snp_set: dict[str, Any]) -> list[str]:
    return [*snp_set.get("include", []), *snp_set.get("exclude", [])]


def is_file(item: str) -> bool:
    return item not in KEYWORDS and not REGION.fullmatch(item)
