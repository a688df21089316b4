"""The loci of several traits, side by side."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from snplearn.association.loci import locus_leads, locus_names
from snplearn.discovery.held_out import ANY

GWAS_COLUMNS = ["beta", "standard_error", "neg_log_10_p_value"]


def shared_loci(
    variants: pd.DataFrame,
    hits: dict[str, pd.DataFrame],
    gwas: Iterable[pd.DataFrame],
    snp_set: str,
) -> pd.DataFrame:
    """A row per locus and trait: whether the trait has a finding there, and its GWAS at the locus's lead.

    Findings that lie together are one locus, which the strongest leads. `gwas` is in the order of `hits`.
    """
    columns = ["variant", "partner", "neg_log10_p"]
    found = pd.concat(
        table.loc[(table["method"] == ANY) & (table["snp_set"] == snp_set), columns].assign(
            trait=name
        )
        for name, table in hits.items()
    )
    members = found.melt(["trait", "neg_log10_p"], ["variant", "partner"]).dropna()
    members = members.sort_values("neg_log10_p", ascending=False, kind="stable")
    members["lead"] = locus_leads(
        variants, pd.Index(variants["variant"]).get_indexer(members["value"])
    )
    traits = (
        members.groupby("lead", sort=False)["trait"]
        .nunique()
        .sort_values(ascending=False, kind="stable")
    )
    leads = traits.index.to_numpy(int)
    loci = variants.reindex(index=leads, columns=["gene", "variant", "id"]).assign(traits=traits)
    loci.insert(0, "locus", pd.array(locus_names(variants, leads), "str"))
    tables = [
        loci.assign(
            trait=name, confirmed=np.isin(leads, members.loc[members["trait"] == name, "lead"])
        ).join(table)
        for name, table in zip(hits, gwas, strict=True)
    ]
    return pd.concat(tables).loc[leads].rename(columns={"neg_log_10_p_value": "neg_log10_p"})
