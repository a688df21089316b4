from pathlib import Path

import numpy as np
import pandas as pd

from snplearn.workflow.step import start_step
from snplearn.annotation.gene_sets import read_gene_sets
from snplearn.core.seeds import stream
from snplearn.core.tables import read_table, stacked, write_table
from snplearn.discovery.enrichment import enriched_sets
from snplearn.discovery.follow_up import lead_places, with_genes
from snplearn.workflow.loading import load_variants

inputs = start_step(snakemake)
params, output = snakemake.params, snakemake.output
variants, hits = load_variants(inputs), read_table(inputs.hits)
genes, sets = pd.read_parquet(inputs.genes), read_gene_sets(Path(inputs.gene_sets))
tables = {}
for name, path in zip(params.snp_sets, inputs.snp_sets, strict=True):
    own = variants.iloc[np.load(path)]
    leads = lead_places(hits, name, own)
    if inputs.gene_results:
        own, leads = with_genes(leads, read_table(inputs.gene_results), own)
    tables[name] = enriched_sets(
        own, leads, genes, sets, stream(params.seed, "set_enrichment", name)
    )
write_table(stacked(tables, "snp_set"), output.table)
