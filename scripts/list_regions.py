import pandas as pd

from snplearn.cohort.study import Study
from snplearn.discovery.regions import regions
from snplearn.tables import read_table, write_table
from snplearn.workflow.step import start_step

start_step(snakemake)
files = dict(snakemake.input)
table = regions(
    Study.load(files),
    read_table(files["hits"]),
    read_table(files["gwas"], ["neg_log_10_p_value"]),
    read_table(files["swat"]) if "swat" in files else None,
    pd.read_parquet(files["genes"]) if "genes" in files else None,
)
write_table(table, snakemake.output.table)
