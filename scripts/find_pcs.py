import numpy as np
import pandas as pd

from snplearn.workflow.step import start_step
from snplearn.core.tables import write_table
from snplearn.genotypes.store import Store
from snplearn.samples.ancestry import placed_on, principal_components
from snplearn.samples.relatives import COPY

inputs = start_step(snakemake)
params, output, threads = snakemake.params, snakemake.output, snakemake.threads
store, samples = Store(inputs.store), pd.read_parquet(inputs.samples)
kept, copies = samples[samples["reason"].isna()], samples.loc[samples["reason"] == COPY, "sample"]
pcs, loadings = principal_components(
    store.genotypes(kept["sample"]),
    np.flatnonzero(kept["unrelated"]),
    pd.read_parquet(inputs.markers),
    params.pcs,
    threads,
)
pcs = pcs.set_axis(kept["sample"])
write_table(pcs.reset_index(), output.table)
if len(copies):  # one may be the only sample of its person that has the trait
    pcs = pd.concat([pcs, placed_on(loadings, store.genotypes(copies), threads).set_axis(copies)])
pcs.reset_index().to_parquet(output.pcs)
loadings.to_parquet(output.loadings)
