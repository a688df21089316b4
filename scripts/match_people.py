from pathlib import Path

from snplearn.cohort.matching import match_people
from snplearn.cohort.phenotypes import Phenotypes
from snplearn.genotypes.survey import list_samples
from snplearn.workflow.step import start_step

start_step(snakemake)
samples = list_samples(list(map(Path, snakemake.input.genotypes)), snakemake.params.build)
people = match_people(samples, Phenotypes(snakemake.params.phenotypes), **snakemake.params.samples)
people.to_parquet(snakemake.output.people)
