from pathlib import Path

import pandas as pd

from snplearn.workflow.step import start_step
from snplearn.core.parallel import Shard
from snplearn.genotypes.store import Store
from snplearn.samples.call_counts import CallCounts
from snplearn.samples.qc import CallFilter

inputs = start_step(snakemake)
params, shard = snakemake.params, Shard.named(snakemake.wildcards.shard)
store, first = Store(inputs.store), CallCounts.load(inputs.first_pass)
if not first:
    store.verify(shard)
(folder := Path(snakemake.output.folder)).mkdir(parents=True, exist_ok=True)
qc = CallFilter(store, params.build, params.qc, snakemake.threads)
if counts := qc.count_share(pd.read_parquet(inputs.samples), shard, first):
    counts.save(folder)
