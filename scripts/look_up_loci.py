import pandas as pd

from snplearn.workflow.step import start_step
from snplearn.core.tables import read_table, write_table
from snplearn.outside.facts import USED
from snplearn.outside.look_up import look_up_loci
from snplearn.workflow.loading import load_variants

inputs = start_step(snakemake)
variants, outside = load_variants(inputs), read_table(inputs.outside)
outside = outside[outside["outcome"] == USED]
outside.index = pd.Index(variants["variant"]).get_indexer(outside["variant"].astype("str"))
gwas = read_table(inputs.gwas, ["beta", "standard_error", "neg_log_10_p_value"])
write_table(look_up_loci(outside, variants, gwas), snakemake.output.table)
