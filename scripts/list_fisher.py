import pandas as pd

from snplearn.methods.shards import read_importance
from snplearn.tables import write_table
from snplearn.workflow.step import start_step

start_step(snakemake)
ranking = read_importance(snakemake.input.ranking)
variants = pd.read_parquet(snakemake.input.variants, columns=["variant", "id"])
table = ranking.join(variants, on="place").rename(columns={"importance": "neg_log10_p"})
table["rank"] = table.groupby("split").cumcount() + 1
write_table(table[["split", "rank", "variant", "neg_log10_p", "id"]], snakemake.output.table)
