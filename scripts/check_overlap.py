import pandas as pd

from snplearn.genotypes.store import Store
from snplearn.scoring.alleles import count_outcomes, describe_overlap, match_alleles
from snplearn.tables import write_table
from snplearn.workflow.step import log, start_step

start_step(snakemake)
listed = pd.read_parquet(snakemake.input.new_variants)["variant"]
matches = match_alleles(Store(snakemake.input.store).variants["variant"], listed)
log.info(f"Overlap: of the study's variants, predict.genotypes has {describe_overlap(matches)}.")
write_table(count_outcomes(matches), snakemake.output.table)
