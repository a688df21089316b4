from pathlib import Path

from snplearn.workflow.step import start_step
from snplearn.genotypes.survey import list_samples
from snplearn.samples.matching import match_samples
from snplearn.samples.sheet import SampleSheet

inputs = start_step(snakemake)
params, output = snakemake.params, snakemake.output
genotyped = list_samples(list(map(Path, inputs.genotypes)), params.build)
match_samples(genotyped, SampleSheet(params.sheet, genotyped["sample"]), params.lists).to_parquet(
    output.samples
)
