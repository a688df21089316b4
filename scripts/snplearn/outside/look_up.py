"""The outside GWAS's loci, looked up in the study."""

import numpy as np
import pandas as pd

from snplearn.association.loci import locus_leads, locus_names
from snplearn.association.mixture_regression import GENOME_WIDE_CHI2
from snplearn.association.multiplicity import ALPHA


def look_up_loci(outside: pd.DataFrame, variants: pd.DataFrame, gwas: pd.DataFrame) -> pd.DataFrame:
    """`outside` has the `z` of the variants that were used, by place. The outside study picks each lead."""
    strength = outside["z"] ** 2
    passing = strength[strength > GENOME_WIDE_CHI2].sort_values(ascending=False, kind="stable")
    leads = pd.unique(locus_leads(variants, passing.index.to_numpy()))
    own = gwas.iloc[leads]
    table = variants.reindex(index=leads, columns=["gene", "variant", "id"]).assign(
        outside_z=outside["z"],
        z=own["beta"] / own["standard_error"],
        p=10 ** -own["neg_log_10_p_value"],
    )
    table.insert(0, "locus", pd.array(locus_names(variants, leads), "str"))
    agrees = np.sign(table["z"]) == np.sign(table["outside_z"])
    return table.assign(agrees=agrees, replicates=agrees & (table["p"] * len(table) <= ALPHA))
