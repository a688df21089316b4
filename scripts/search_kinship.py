import pandas as pd

from snplearn.workflow.step import start_step
from snplearn.core.arrays import save_array
from snplearn.core.parallel import Shard
from snplearn.genotypes.store import Store
from snplearn.samples.relatives import search_pairs

inputs = start_step(snakemake)
samples, markers = pd.read_parquet(inputs.samples), pd.read_parquet(inputs.markers)
genotypes = Store(inputs.store).genotypes(samples.loc[samples["reason"].isna(), "sample"])
shard = Shard.named(snakemake.wildcards.shard)
pairs = search_pairs(genotypes, markers, snakemake.params.max_kinship, snakemake.threads, shard)
save_array(snakemake.output.pairs, pairs)
