from pathlib import Path

import numpy as np
import pandas as pd

from snplearn.workflow.step import start_step
from snplearn.annotation.snp_sets import require_common

inputs = start_step(snakemake)
params, output = snakemake.params, snakemake.output
frequency = pd.read_parquet(inputs.variants, columns=["frequency"])["frequency"].to_numpy()
for name, path in zip(params.snp_sets, inputs.snp_sets, strict=True):
    require_common(frequency[np.load(path)], name, params.lowest)
Path(output.done).touch()
