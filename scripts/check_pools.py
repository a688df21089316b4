from pathlib import Path

import numpy as np
import pandas as pd

from snplearn.cohort.snp_sets import require_common
from snplearn.workflow.nesting import nested
from snplearn.workflow.step import start_step

start_step(snakemake)
frequency = pd.read_parquet(snakemake.input.variants, columns=["frequency"])["frequency"].to_numpy()
for snp_set, pool in nested("pools", dict(snakemake.input)).items():
    require_common(frequency[np.load(pool)], snp_set, snakemake.params.floors)
Path(snakemake.output.done).touch()
