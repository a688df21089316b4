from pathlib import Path

from snplearn.simulate.design import Design
from snplearn.simulate.study import simulate
from snplearn.workflow.step import start_step

start_step(snakemake)
output = snakemake.output
simulate(Design(), Path(output.genotypes))
