from pathlib import Path

from snplearn.workflow.step import start_step
from snplearn.annotation.ontology import read_ontology

inputs = start_step(snakemake)
output = snakemake.output
read_ontology(Path(inputs.obo), Path(inputs.gaf)).save(output.ontology)
