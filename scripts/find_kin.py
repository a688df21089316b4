import pandas as pd

from snplearn.cohort.kinship import find_kin
from snplearn.cohort.losses import people_lost, warn_of
from snplearn.genotypes.store import Store
from snplearn.tables import write_facts, write_table
from snplearn.workflow.step import start_step

start_step(snakemake)
people = pd.read_parquet(snakemake.input.people)
genotypes = Store(snakemake.input.store).genotypes(people.loc[people["reason"].isna(), "sample"])
markers = pd.read_parquet(snakemake.input.markers)
kin = find_kin(genotypes, people, markers, threads=snakemake.threads, **snakemake.params.settings)

write_table(kin.sample_table(), snakemake.output.table)
write_table(kin.pairs, snakemake.output.kinship)
kin.people.to_parquet(snakemake.output.people)
write_facts(snakemake.output.facts, {"kinship_threshold": kin.threshold, "kinship_note": kin.note})
warn_of(kin.note, people_lost(kin.people))
