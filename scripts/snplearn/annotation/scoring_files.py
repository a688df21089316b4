"""A published polygenic score, as a PGS Catalog scoring file."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from snplearn.annotation.effect_tables import Header, match_rows
from snplearn.core.errors import InputError, examples
from snplearn.genotypes.builds import build_named
from snplearn.genotypes.lifting import Chain

_BY_COPIES = [f"dosage_{copies}_weight" for copies in range(3)]
_FIELDS = {
    "chrom": "hm_chr chr_name",
    "pos": "hm_pos chr_position",
    "id": "hm_rsid rsid",
    "effect": "effect_allele",
    "other": "other_allele",
    "weight": "effect_weight",
    "dominant": "is_dominant",
    "recessive": "is_recessive",
    "interaction": "is_interaction",
} | {name: name for name in _BY_COPIES}


class Published(NamedTuple):
    by_call: pd.DataFrame  # by place: what 0, 1 and 2 ALT alleles add to the score
    used: int  # of the file's rows
    total: int


def scoring_columns(header: Header) -> dict[str, str]:
    columns = header.named(_FIELDS)
    has_site = "id" in columns or {"chrom", "pos"} <= columns.keys()
    if not (has_site and "effect" in columns and columns.keys() & {"weight", *_BY_COPIES}):
        raise InputError(
            f"{header.path} is not a PGS Catalog scoring file: it needs effect_allele, effect_weight, "
            f"and chr_name and chr_position or rsID. It has {examples(header.columns, 20)}."
        )
    return columns


def read_score(
    header: Header, variants: pd.DataFrame, build: str, chains: Sequence[Chain] = ()
) -> Published:
    """Rows of haplotypes and of interactions are left out."""
    columns = scoring_columns(header)
    stated = header.notes.get(
        "HmPOS_build" if columns.get("pos") == "hm_pos" else "genome_build", ""
    )
    rows, total = match_rows(header, columns, variants, build, chains, build_named(stated))
    flags = rows.reindex(columns=["dominant", "recessive", "interaction"]).astype("str")
    dominant, recessive, interaction = (
        flags[name].str.strip().str.lower().isin(["true", "t", "1"]).to_numpy() for name in flags
    )
    counted = np.select([dominant[:, None], recessive[:, None]], [[0, 1, 1], [0, 0, 1]], [0, 1, 2])
    weights = (
        rows.reindex(columns=["weight", *_BY_COPIES])
        .replace([np.inf, -np.inf], np.nan)
        .to_numpy(float)
    )
    by_copies = np.where(np.isnan(weights[:, :1]), weights[:, 1:], weights[:, :1] * counted)
    by_call = np.where(rows[["flip"]], by_copies[:, ::-1], by_copies)
    usable = np.isfinite(by_call).all(axis=1) & ~interaction
    table = pd.DataFrame(by_call, rows["place"])[usable]
    return Published(table.groupby("place").sum(), int(usable.sum()), total)
