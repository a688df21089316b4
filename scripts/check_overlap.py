import pandas as pd

from snplearn.workflow.step import log, start_step
from snplearn.core.tables import write_table
from snplearn.genotypes.alleles import count_outcomes, describe_overlap, match_alleles
from snplearn.genotypes.store import Store

inputs = start_step(snakemake)
output = snakemake.output
matches = match_alleles(
    Store(inputs.store).variants["variant"], pd.read_parquet(inputs.new_variants)["variant"]
)
log.info(f"Overlap: of the study's variants, predict.genotypes has {describe_overlap(matches)}.")
write_table(count_outcomes(matches), output.table)
