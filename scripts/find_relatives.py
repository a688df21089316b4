import numpy as np
import pandas as pd

from snplearn.workflow.step import start_step
from snplearn.core.tables import write_table
from snplearn.genotypes.store import Store
from snplearn.samples.losses import people_lost, warn_of
from snplearn.samples.relatives import find_relatives

inputs = start_step(snakemake)
params, output, threads = snakemake.params, snakemake.output, snakemake.threads
samples, markers = pd.read_parquet(inputs.samples), pd.read_parquet(inputs.markers)
genotypes = Store(inputs.store).genotypes(samples.loc[samples["reason"].isna(), "sample"])
kin = find_relatives(
    genotypes,
    samples,
    markers,
    params.max_kinship,
    threads,
    params.drop_outliers,
    list(map(np.load, inputs.pairs)),
)
write_table(kin.relatives, output.relatives)
write_table(kin.all_relatives, output.all_relatives)
kin.samples.to_parquet(output.samples)
kin.facts.save(output.facts)
warn_of(kin.facts.note, people_lost(kin.samples))
