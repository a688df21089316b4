from pathlib import Path

from snplearn.workflow.step import start_step
from snplearn.simulate.design import Design
from snplearn.simulate.study import simulate

start_step(snakemake)
output = snakemake.output
simulate(Design(outside_people=30_000), Path(output.genotypes))
