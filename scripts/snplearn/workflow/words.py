"""The items that a SNP set's `include` and `exclude` may list."""

import re

# Each with the column of the study's variants that it stands for.
KEYWORDS = {
    "apoe": "apoe_region",
    "apoe_variants": "marker",
    "known_loci": "known_locus",
    "imputed": "imputed",
}
REGION = re.compile(r"(?P<chrom>[^:/\s]+):(?P<start>\d[\d,]*)-(?P<end>\d[\d,]*)")


def is_file(item: str) -> bool:
    return item not in KEYWORDS and not REGION.fullmatch(item)
