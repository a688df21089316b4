import numpy as np
import pandas as pd

from snplearn.workflow.step import start_step
from snplearn.core.tables import write_table
from snplearn.evaluation.regressions import held_out_predictors, regress_outcomes
from snplearn.methods.job_files import by_method, read_scores, read_tables
from snplearn.methods.running import PREDICTORS
from snplearn.samples.ancestry import pcs_of
from snplearn.samples.sheet import SampleSheet
from snplearn.traits.covariates import read_outcomes

inputs = start_step(snakemake)
params, output = snakemake.params, snakemake.output
samples = pd.read_parquet(inputs.participants)
sheet = SampleSheet(params.sheet, samples["sample"], params.outcomes.values())
outcomes = read_outcomes(sheet, params.outcomes, samples["sample"]).set_axis(samples.index)
others = {
    name: [
        read_tables(each, PREDICTORS)[PREDICTORS]
        for each in by_method(inputs.explanations, name).values()
    ]
    for name in params.snp_sets
}
in_apoe = pd.read_parquet(inputs.variants, columns=["apoe_region"])["apoe_region"].to_numpy()
apoe_sets = [
    name
    for name, path in zip(params.snp_sets, inputs.snp_sets, strict=True)
    if in_apoe[np.load(path)].all()
]
held_out = held_out_predictors(read_scores(inputs.fits), others)
slopes, boxes = regress_outcomes(
    samples, outcomes, pcs_of(pd.read_parquet(inputs.pcs), samples["sample"]), held_out, apoe_sets
)
write_table(slopes, output.slopes)
write_table(boxes, output.boxes)
