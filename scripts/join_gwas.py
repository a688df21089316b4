import shutil
from pathlib import Path

from snplearn.workflow.step import start_step
from snplearn.association.facts import GwasFacts
from snplearn.association.metadata import write_metadata
from snplearn.traits.facts import DesignFacts

inputs = start_step(snakemake)
params, output = snakemake.params, snakemake.output
with open(output.table, "wb") as joined:
    for shard in inputs.tables:
        with open(shard, "rb") as part:
            shutil.copyfileobj(part, joined)
facts, design = GwasFacts.load(inputs.facts), DesignFacts.load(inputs.design_facts)
facts.save(output.facts)
write_metadata(Path(output.metadata), Path(output.table), facts, design, params.build, params.trait)
