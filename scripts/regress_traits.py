import numpy as np
import pandas as pd

from snplearn.cohort.covariates import read_traits
from snplearn.cohort.phenotypes import Phenotypes
from snplearn.cohort.study import kept_people
from snplearn.evaluation.traits import held_out_predictors, regress_traits
from snplearn.methods.shards import read_tables
from snplearn.tables import read_table, write_table
from snplearn.workflow.nesting import nested
from snplearn.workflow.step import start_step

start_step(snakemake)
params, people = snakemake.params, kept_people(snakemake.input.people)
traits = read_traits(Phenotypes(params.phenotypes), people["sample"]).set_axis(people.index)
burdens = {
    name: read_tables(each, "burdens")["burdens"]
    for name, each in nested("burdens", dict(snakemake.input)).items()
}
held_out = held_out_predictors(
    read_tables(snakemake.input.fits, "scores")["scores"], params.model, burdens
)
pcs = read_table(snakemake.input.pcs).drop(columns="sample")
in_apoe = pd.read_parquet(snakemake.input.variants, columns=["apoe_region"])[
    "apoe_region"
].to_numpy()
apoe_sets = [
    name
    for name, pool in nested("pools", dict(snakemake.input)).items()
    if in_apoe[np.load(pool)].all()
]
slopes, boxes = regress_traits(people, traits, pcs, held_out, apoe_sets)

write_table(slopes, snakemake.output.slopes)
write_table(boxes, snakemake.output.boxes)
