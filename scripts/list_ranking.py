import numpy as np
import pandas as pd

from snplearn.workflow.step import start_step
from snplearn.core.tables import stacked, write_table
from snplearn.methods.job_files import read_rankings

inputs = start_step(snakemake)
output = snakemake.output
variants = pd.read_parquet(inputs.variants, columns=["variant", "id"])
tables = {
    split: variants.iloc[each.places].assign(
        rank=np.arange(len(each.places)) + 1, neg_log10_p=each.importance
    )
    for split, each in read_rankings(inputs.ranking).items()
}
write_table(
    stacked(tables, "split")[["split", "rank", "variant", "neg_log10_p", "id"]], output.table
)
