"""Write or read a large file of made-up summary statistics, in a process whose memory is its own."""

import sys

import numpy as np
import pandas as pd

from snplearn.annotation.summary_statistics import match_statistics
from snplearn.core.paths import ROOT
from snplearn.core.tables import write_table
from snplearn.genotypes.sites import variant_names

ROWS = 20_000_000
STATISTICS, VARIANTS = ROOT / "bench/statistics.tsv.gz", ROOT / "bench/statistics.parquet"

if sys.argv[1] == "read":
    assert match_statistics(STATISTICS, pd.read_parquet(VARIANTS), "GRCh38")["z"].notna().all()
elif not VARIANTS.exists():
    rng, number = np.random.default_rng(1), np.arange(ROWS)
    sites = pd.DataFrame(
        {
            "chrom": number * 22 // ROWS + 1,
            "pos": number % (ROWS // 20) * 150 + number * 22 // ROWS + 1,
        }
    )
    sites = sites.assign(
        ref="A", alt="C", id="rs" + pd.Series(number, dtype="int64[pyarrow]").astype("str")
    )
    names = ["chromosome", "base_pair_location", "other_allele", "effect_allele", "variant_id"]
    table = sites.set_axis(names, axis=1).assign(
        beta=rng.normal(0, 0.02, ROWS).round(4),
        standard_error=rng.uniform(0.008, 0.05, ROWS).round(4),
        effect_allele_frequency=rng.random(ROWS).round(4),
        p_value=rng.uniform(0.001, 1, ROWS).round(4),
        n_cases=85_934,
        n_controls=401_577,
    )
    write_table(table, STATISTICS)
    own = sites.sample(ROWS // 20, random_state=1).sort_index().astype({"chrom": "str"})
    own.assign(variant=variant_names(own), frequency=0.3).to_parquet(VARIANTS)
