import pandas as pd

from snplearn.workflow.step import start_step
from snplearn.annotation.snp_sets import snp_set_places
from snplearn.core.arrays import save_array
from snplearn.genotypes.alleles import match_alleles
from snplearn.genotypes.store import Store

inputs = start_step(snakemake)
params, output, wildcards = snakemake.params, snakemake.output, snakemake.wildcards
variants = pd.read_parquet(inputs.variants)
if inputs.variant_genes:
    variants = variants.join(pd.read_parquet(inputs.variant_genes))
if inputs.new_variants:
    listed = pd.read_parquet(inputs.new_variants)["variant"]
    variants["in_new_samples"] = match_alleles(variants["variant"], listed)["matched"]
places = snp_set_places(
    variants, wildcards.snp_set, params.filter, params.build, lambda: Store(inputs.store).variants
)
save_array(output.places, places)
