from pathlib import Path

import pandas as pd

from snplearn.workflow.step import start_step
from snplearn.annotation.gene_variants import annotated_variants, in_study
from snplearn.annotation.masks import require_known_classes
from snplearn.core.tables import read_table

inputs = start_step(snakemake)
params, output, threads = snakemake.params, snakemake.output, snakemake.threads
stored = read_table(inputs.stored, ["variant", "id", "frequency"]).dropna(subset="frequency")
genes = pd.read_parquet(inputs.genes) if inputs.genes else None
paths = list(map(Path, inputs.consequences))
effects = annotated_variants(paths, stored, genes, params.build, params.settings.scores, threads)
require_known_classes(params.settings, effects)
in_study(effects, stored, pd.read_parquet(inputs.variants, columns=["variant"])).to_parquet(
    output.table
)
