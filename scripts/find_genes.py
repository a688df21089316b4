import numpy as np
import pandas as pd

from snplearn.workflow.step import start_step
from snplearn.annotation.gene_variants import variants_within
from snplearn.annotation.masks import variant_sets
from snplearn.association.facts import GeneFacts
from snplearn.association.null_models import NullModels
from snplearn.core.tables import read_table, write_table
from snplearn.discovery.genes import GeneSearch
from snplearn.discovery.search import GENOME_WIDE_MAF, Search
from snplearn.genotypes.sites import common_among
from snplearn.workflow.loading import load_study

inputs = start_step(snakemake)
params, output, threads = snakemake.params, snakemake.output, snakemake.threads
study = load_study(inputs, roles=False, genes=False)
if inputs.gene_variants:
    gene_variants = pd.read_parquet(inputs.gene_variants)
else:
    gene_variants = variants_within(study.variants, pd.read_parquet(inputs.genes))
additive = read_table(inputs.gwas, ["neg_log_10_p_value"]).iloc[:, 0].to_numpy(float)
common = common_among(study.variants, np.arange(len(additive)), GENOME_WIDE_MAF)
nulls = NullModels.load(inputs.null_models, study)
search = GeneSearch(
    Search(study, nulls, additive, common, GENOME_WIDE_MAF, threads),
    variant_sets(gene_variants, study.variants, params.settings),
)
for name, table in search.tables(gene_variants).items():
    write_table(table, output[name])
GeneFacts(by_consequence=bool(inputs.gene_variants), drifts=any(search.drift.effects)).save(
    output.facts
)
