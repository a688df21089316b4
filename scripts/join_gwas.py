import shutil
from pathlib import Path

from snplearn.workflow.step import start_step
from snplearn.association.facts import GwasFacts
from snplearn.association.metadata import write_metadata
from snplearn.traits.facts import DesignFacts

inputs = start_step(snakemake)
params, output = snakemake.params, snakemake.output
for number, trait in enumerate(params.traits):
    with open(table := output.tables[number], "wb") as joined:
        for shard in inputs.tables[number :: len(params.traits)]:
            with open(shard, "rb") as part:
                shutil.copyfileobj(part, joined)
    facts = GwasFacts.load(inputs.facts[number])
    design = DesignFacts.load(inputs.design_facts[number])
    facts.save(output.facts[number])
    write_metadata(Path(output.metadata[number]), Path(table), facts, design, params.build, trait)
