from pathlib import Path

from snplearn.biology.ontology import read_ontology
from snplearn.workflow.step import start_step

start_step(snakemake)
ontology = read_ontology(Path(snakemake.input.obo), Path(snakemake.input.gaf))
for name, path in snakemake.output.items():
    getattr(ontology, name).to_parquet(path)
