import numpy as np

from snplearn.workflow.step import start_step
from snplearn.annotation.ontology import Ontology
from snplearn.core.tables import read_table, stacked, write_table
from snplearn.discovery.enrichment import enriched_terms
from snplearn.discovery.follow_up import lead_places, with_genes
from snplearn.workflow.loading import load_variants

inputs = start_step(snakemake)
params, output = snakemake.params, snakemake.output
variants, hits, ontology = (
    load_variants(inputs),
    read_table(inputs.hits),
    Ontology.load(inputs.ontology),
)
tables = {}
for name, path in zip(params.snp_sets, inputs.snp_sets, strict=True):
    own = variants.iloc[np.load(path)]
    leads = lead_places(hits, name, own)
    if inputs.gene_results:
        own, leads = with_genes(leads, read_table(inputs.gene_results), own)
    tables[name] = enriched_terms(own, leads, ontology)
write_table(stacked(tables, "snp_set"), output.table)
