from pathlib import Path

import pandas as pd

from snplearn.cohort.kinship import find_kin
from snplearn.genotypes.store import Store
from snplearn.tables import write_table
from snplearn.workflow.step import start_step

start_step(snakemake.log[0])
people = pd.read_parquet(snakemake.input.people)
genotypes = Store(snakemake.input.store).genotypes(people.loc[people["reason"].isna(), "sample"])
markers = pd.read_parquet(snakemake.input.markers)
kin = find_kin(genotypes, people, markers, threads=snakemake.threads, **snakemake.params.settings)

write_table(kin.sample_table(), snakemake.output.table)
write_table(kin.pairs, snakemake.output.kinship)
kin.people.to_parquet(snakemake.output.people)
Path(snakemake.output.note).write_text(kin.note, encoding="utf-8")
