"""Finding a study's variants in another cohort's files, by position and alleles."""

import numpy as np
import pandas as pd

from snplearn.core.arrays import Flags
from snplearn.core.tables import is_in
from snplearn.genotypes.sites import parse_names, plain_names, variant_names

# With at most this share of exceptions, a file keeps to one strand, or to the genome's REF.
OTHER_ALLELES = "other alleles at that position"
EXCEPTIONS = 0.05
# Files of two builds share up to 1 or 2% of their sites by chance.
CHANCE_SHARE, FEWEST_TO_JUDGE = 0.03, 500
COMPLEMENT = {"A": "T", "C": "G", "G": "C", "T": "A"}


def match_alleles(wanted: pd.Series[str], listed: pd.Series[str]) -> pd.DataFrame:
    """For each wanted name: its `row` in `listed` or -1, whether to `flip` it, and the `outcome`.

    Padding makes no difference. Of repeats, the first is taken.
    """
    listed = plain_names(listed).reset_index(drop=True).drop_duplicates()
    own, names = parse_names(plain_names(wanted)), pd.Index(listed)
    table = pd.DataFrame({"variant": wanted.array, "row": -1, "flip": False, "outcome": "absent"})
    ref, alt = own["ref"], own["alt"]
    other_ref, other_alt = (allele.map(COMPLEMENT).astype("str") for allele in (ref, alt))
    is_snp = (other_ref.notna() & other_alt.notna()).to_numpy()
    is_indel = (ref.str.len() != alt.str.len()).to_numpy()
    two_faced = (other_ref == alt).to_numpy()  # A/T and C/G read the same on both strands

    def seek(
        among: Flags,
        outcome: str,
        *alleles: pd.Series[str] | str,
        flip: bool = False,
        use: bool = True,
    ) -> int:
        """Give an outcome to the variants, of those still absent, that are listed with these alleles."""
        left = own.assign(ref=alleles[0], alt=alleles[1])[among & (table["outcome"] == "absent")]
        rows = pd.Series(names.get_indexer(variant_names(left)), left.index)
        found = rows[rows >= 0]
        table.loc[found.index, "outcome"] = outcome
        if use:
            table.loc[found.index, "row"], table.loc[found.index, "flip"] = (
                listed.index[found],
                flip,
            )
        return len(found)

    plain = is_snp & ~two_faced
    same, swapped = seek(plain, "same", ref, alt), seek(plain, "swapped", alt, ref, flip=True)
    turned = seek(plain, "other strand", other_ref, other_alt)
    turned += seek(plain, "other strand and swapped", other_alt, other_ref, flip=True)
    snps = max(same + swapped + turned, 1)
    if turned / snps <= EXCEPTIONS:
        seek(two_faced, "same", ref, alt)
        seek(two_faced, "swapped", alt, ref, flip=True)
    elif turned / snps >= 1 - EXCEPTIONS:
        seek(two_faced, "other strand", alt, ref)
        seek(two_faced, "other strand and swapped", ref, alt, flip=True)
    for alleles in ((ref, alt), (alt, ref)):
        seek(two_faced, "A/T or C/G in a file of mixed strands", *alleles, use=False)
    seek(~is_snp, "same", ref, alt)
    seek(~is_snp & ~is_indel, "swapped", alt, ref, flip=True)
    if swapped / snps > EXCEPTIONS:
        seek(is_indel, "swapped indel", alt, ref, flip=True)
    seek(is_indel, "swapped indel, which may be another variant", alt, ref, use=False)
    if turned / snps <= EXCEPTIONS:
        for allele, flip in ((ref, False), (alt, True)):
            for no_alt in (".", "0"):
                seek(is_snp | (not flip), "one allele in everyone", allele, no_alt, flip=flip)
    if (absent := table["outcome"] == "absent").any():
        places = listed.str.replace(r":[^:]*:[^:]*$", "", regex=True)
        at_place = is_in(own["chrom"] + ":" + own["pos"], places)
        table.loc[absent & at_place, "outcome"] = OTHER_ALLELES
    return table.assign(matched=table["row"] >= 0)


def is_chance(matched: int, possible: int) -> bool:
    """Whether so few of the variants that two files could share is what two builds share."""
    return not matched or (possible >= FEWEST_TO_JUDGE and matched < CHANCE_SHARE * possible)


def count_outcomes(matches: pd.DataFrame) -> pd.DataFrame:
    counts = matches.groupby(["matched", "outcome"]).size().reset_index(name="variants")
    return counts.sort_values(["matched", "variants"], ascending=False)


def describe_overlap(matches: pd.DataFrame) -> str:
    counts = "; ".join(
        f"{outcome} ({count:,})" for _, outcome, count in count_outcomes(matches).to_numpy()
    )
    return (
        f"{matches['matched'].sum():,} of {len(matches):,} variants "
        f"({np.mean(matches['matched']):.0%}): {counts}"
    )
