from pathlib import Path

from snplearn.workflow.step import start_step
from snplearn.simulate.design import Design
from snplearn.simulate.study import simulate

start_step(snakemake)
output = snakemake.output
simulate(Design(), Path(output.genotypes))
