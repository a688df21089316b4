from pathlib import Path

import pandas as pd

from snplearn.workflow.step import start_step
from snplearn.genotypes.store import Store
from snplearn.methods.burdens import Burdens

inputs = start_step(snakemake)
params, output, threads = snakemake.params, snakemake.output, snakemake.threads
variants, gene_variants = map(pd.read_parquet, (inputs.variants, inputs.gene_variants))
genotypes = Store(inputs.store).genotypes().take(variants["row"].to_numpy())
Burdens.count(gene_variants, variants, genotypes, params.settings, threads).save(
    Path(output.folder)
)
