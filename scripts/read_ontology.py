from pathlib import Path

from snplearn.annotation.ontology import read_ontology
from snplearn.workflow.step import start_step

inputs = start_step(snakemake)
output = snakemake.output
read_ontology(Path(inputs.obo), Path(inputs.gaf)).save(output.ontology)
